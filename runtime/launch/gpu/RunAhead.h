// Decides whether the host waits for a kernel.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/launch/frame/Estimate.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

class Fuser;

/// What a device is to run, once the data is in place.
struct ReadyLaunch {
  const Options &Settings;
  Loop &State;
  const Frame &Launch;
  const Placement &Place;
  std::span<const Use> Uses;
  Gpu &Where;
  const Variant &Code;
  const Command &Order;
  /// What finishes its reductions, unless the host does.
  std::span<const Command> Finishes;
  const double Estimate = timeOnDevice(Launch, {Launch, Where});

  /// A longer kernel hides the call that starts the next.
  bool isShort() const;
  /// Follows the kernel, which cannot be undone, so a failure loses the device.
  void submitFinishes(bool MayLinger) const;
};

/// Gives the launch to the device's backlog, if the host can go on without it.
bool tryRunAhead(const ReadyLaunch &Ready, Fuser &Joins);

/// Precedes a launch that the host waits for, and lasts until it has. It times
/// the launch if that may let later ones run ahead.
class Attendance {
public:
  explicit Attendance(const ReadyLaunch &Ready);
  void finish() const;

private:
  const ReadyLaunch &Ready;
  std::optional<Instant> Start;
};

/// Whether work on this thread has ever been left running.
bool hasRunAhead();

} // namespace gfx
