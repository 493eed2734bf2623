// Chooses a device's budget of work, and holds launches back to stay within it.
#include "runtime/device/WorkWindow.h"

#include "runtime/support/Arithmetic.h"

namespace gfx {

/// A compute unit runs this many instructions in about a fiftieth of a second.
/// The rest of a watchdog's seconds are for memory, math and bad estimates.
constexpr uint64_t WorkPerUnit = uint64_t{1} << 31;

static uint64_t chooseBudget(const DeviceInfo &Info) {
  if (Info.Watches == Watchdog::Nothing)
    return UINT64_MAX;
  return std::max(Info.ComputeUnits, 1U) * WorkPerUnit;
}

WorkWindow::WorkWindow(const DeviceInfo &Info, uint64_t Asked)
    : Budget(Asked ? Asked : chooseBudget(Info)),
      BoundsQueue(Info.Watches == Watchdog::Queue) {}

bool WorkWindow::hasRoomFor(uint64_t Work) const {
  for (const Launch &Earlier : Recent)
    Work = saturatingSum(Work, Earlier.Work);
  return Recent.empty() || (Recent.size() < MostLaunches && Work <= Budget);
}

Event WorkWindow::launch(Device &Target, const Command &Order, uint64_t Work) {
  auto Start = [&] {
    return Target.launch(*Order.Code, Order.Groups, Order.GroupSize,
                         Order.Arguments);
  };
  if (!BoundsQueue)
    return Start();
  std::lock_guard Lock(Mutex);
  for (; !hasRoomFor(Work); Recent.pop_front())
    Target.wait(Recent.front().Done);
  Recent.push_back({Start(), Work});
  return Recent.back().Done;
}

} // namespace gfx
