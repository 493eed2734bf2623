// Counts the uses. A thread adds its own before it looks for a refusal, and
// exit refuses before it counts, so one of the two sees the other.
#include "runtime/device/DriverUse.h"

#include "runtime/threads/Thread.h"

#include <atomic>
#include <cstdlib>
#include <thread>
#include <utility>

namespace gfx {
namespace {

constexpr const char *ExitReason =
    "the program is exiting, and drivers shut down first";
constexpr const char *ForkReason =
    "the process was forked while another thread was in a driver";

std::atomic<unsigned> Uses = 0, UsesAside = 0;
std::atomic<bool> Exiting = false, NoMoreAside = false;
std::atomic<const char *> ClosedBecause = nullptr;

// Plain data, which is still there for static destructors.
thread_local unsigned OwnUses = 0;
thread_local bool Counted = false;
thread_local bool InExit = false;

} // namespace

/// A refused thread is not counted, or many busy ones would hold exit for ever.
DriverUse::DriverUse() {
  if (OwnUses++ != 0 || refusal())
    return;
  ++Uses;
  if (WorksAside)
    ++UsesAside;
  Counted = true;
}

DriverUse::~DriverUse() noexcept(false) {
  if (--OwnUses != 0 || !std::exchange(Counted, false))
    return;
  if (WorksAside)
    --UsesAside;
  --Uses;
}

bool DriverUse::isOnThisThread() { return OwnUses != 0; }

const char *DriverUse::refusal() {
  if (const char *Reason = ClosedBecause)
    return Reason;
  if (WorksAside && NoMoreAside)
    return ExitReason;
  return Exiting && !InExit && !InsideTask ? ExitReason : nullptr;
}

void DriverUse::beginExit() {
  PostponeCancel Waiting;
  InExit = Exiting = true;
  // A signal handler may call exit in the middle of this thread's launch, and
  // the others may need what that has locked.
  while (!Counted && Uses != 0)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

bool DriverUse::isExitingThread() { return InExit; }

void DriverUse::endWorkAside() {
  PostponeCancel Waiting;
  NoMoreAside = true;
  // In a signal handler, this thread may have locked what they need.
  const auto Deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (!WorksAside && UsesAside != 0 &&
         (!Counted || std::chrono::steady_clock::now() < Deadline))
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void DriverUse::closeAtExit() {
  std::atexit([] {
    DrainQueue();
    ClosedBecause = ExitReason;
    beginExit();
  });
}

void DriverUse::afterForkInChild() {
  UsesAside = 0;
  if (Uses.exchange(0) != 0)
    ClosedBecause = ForkReason;
}

} // namespace gfx
