// Keeps the work that a device is given short enough for its watchdog.
#pragma once

#include "runtime/device/Device.h"

#include <deque>
#include <mutex>

namespace gfx {

/// Work is in the estimated instructions of Frame::work. Thread-safe.
class WorkWindow {
public:
  /// Estimates can be far too low, so their number is bounded too.
  static constexpr size_t MostLaunches = 16;

  /// Asked is GFX_LAUNCH_WORK, or 0.
  WorkWindow(const DeviceInfo &Info, uint64_t Asked);

  /// The most that one launch should do.
  uint64_t budget() const { return Budget; }

  /// Waits until this launch and those before it are within the budget, or it
  /// is alone, and then makes it.
  Event launch(Device &Target, const Command &Order, uint64_t Work);

private:
  struct Launch {
    Event Done;
    uint64_t Work;
  };

  bool hasRoomFor(uint64_t Work) const;

  const uint64_t Budget;
  const bool BoundsQueue;
  std::mutex Mutex;
  std::deque<Launch> Recent; ///< Oldest first. All before them have ended.
};

} // namespace gfx
