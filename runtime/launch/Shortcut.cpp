// A verdict covers the counts of one bit width. It is given once, and revoked
// at most once.
#include "runtime/launch/Shortcut.h"

#include <bit>
#include <random>

namespace gfx {

Ticket Shortcuts::takeTicket() const {
  // With a period, some loop of a program's own cycle would never be sampled.
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs are to repeat.
  thread_local std::minstd_rand Dice;
  return {Clock,
          isIdle() ? static_cast<uint32_t>(Dice() % (2UL * Sampling)) : 0};
}

bool Shortcuts::isOpen(const Loop &State, uint64_t Count, uint32_t Date) {
  const size_t Width = std::bit_width(Count);
  return Width < State.Verdicts.size() && State.Verdicts[Width].Given <= Date &&
         Date < State.Verdicts[Width].Revoked;
}

void Shortcuts::note(Loop &State, uint64_t Count, bool IsSmall, bool OnDevice) {
  if (OnDevice)
    Calm = 0;
  else if (!isIdle())
    ++Calm;
  const size_t Width = std::bit_width(Count);
  if (Width >= State.Verdicts.size())
    return;
  std::atomic<uint32_t> &Date =
      IsSmall ? State.Verdicts[Width].Given : State.Verdicts[Width].Revoked;
  if (Date != Loop::Verdict::Never)
    return;
  std::lock_guard Lock(Mutex);
  // No ticket for that date may exist before the verdict does.
  Date = std::min<uint32_t>(Date, Clock + 1);
  ++Clock;
}

} // namespace gfx
