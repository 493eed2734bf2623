// The data that one thread's launches have left on a device, on the compiler's
// promise that the thread announces what it touches until it releases them.
#pragma once

#include "runtime/device/DriverUse.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

class Loop;
struct Options;

/// Giving up held data early is always right, so whatever is unusual does that.
class Hold {
public:
  Hold(const Options &Settings, Registry &Ranges)
      : Settings(Settings), Ranges(Ranges) {}

  /// Whether a launch's data may stay. If not, everything is released.
  bool admit(const Frame &Launch, Gpu &Where, Loop &State);
  /// Holds what a launch touches through its uses, unless it is claimed.
  void add(const Frame &Launch, std::span<const Use> Uses);
  /// A kernel has been left running that must have ended by the release.
  void noteRunning();

  /// Whether nothing is held, and nothing is running.
  bool empty() const { return Held.empty() && !Running; }
  bool has(Span Bytes) const { return !isEmpty(Held.firstIn(Bytes)); }
  /// Implements __gfx_hold_access.
  void access(Span Bytes, uint32_t Kind);
  void wait();
  /// Brings everything back, and forgets it.
  void release();

  /// The place of the latest launch, to which costs and failures are charged.
  std::string where() const;

private:
  void limitGrowth(const Frame &Launch);
  bool hasRoom(const Frame &Launch, const Gpu &Where) const;
  void forget(Span Bytes, Costs &Spent);
  void charge(const Costs &Spent) const;

  const Options &Settings;
  Registry &Ranges;
  SpanSet Held;
  uint64_t HeldBytes = 0;
  /// The spans that have been added since nothing was held.
  size_t Additions = 0;
  /// The bytes that may yet be copied so that a held run can grow.
  uint64_t Credit = 0;
  Gpu *Owner = nullptr;
  Loop *Latest = nullptr;
  bool Running = false;
  /// Makes exit wait until the data is back.
  std::optional<DriverUse> InDriver;
};

} // namespace gfx
