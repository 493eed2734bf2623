// Hands out a job's parts, and keeps exit from destroying what they are using.
//
// exit destroys its thread's variables before anything else, so one of those
// holds it back. A part that is in exit never finishes, and so its job never
// ends, nor any job around that.
#include "runtime/threads/Job.h"

#include "runtime/support/Cancellation.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace gfx {
namespace {

/// Other parts may be waiting for the one that exits, or for a lock that it
/// has.
constexpr std::chrono::seconds LongestWait(2);

constexpr int Faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
struct sigaction ProgramsAction[NSIG];

std::mutex Exiting;

[[noreturn]] void halt() {
  while (true)
    pause();
}

} // namespace

thread_local const Job::Place *Job::Here = nullptr;

Job::Job(size_t Parts, unsigned Threads, const Part &Run)
    : Run(Run), Shares(std::min<size_t>(Threads, Parts)) {
  for (size_t I = 0; I < Shares.size(); ++I) {
    Shares[I].Next.store(Parts * I / Shares.size(), std::memory_order_relaxed);
    Shares[I].End = Parts * (I + 1) / Shares.size();
  }
  // A helper may reach exit before this thread has begun.
  Shares[0].Present.store(1, std::memory_order_relaxed);
}

void Job::work(unsigned Number) {
  watchForExit();
  Place Mine = {*this, 0};
  Override Inside(Here, &Mine);
  Share &Home = Shares[Number % Shares.size()];
  if (Number != 0)
    ++Home.Present;
  try {
    for (size_t I = 0; I < Shares.size(); ++I) {
      Share &From = Shares[(Number + I) % Shares.size()];
      while ((Mine.Index = From.take()) < From.End && Mine.Index < Limit)
        Run(Mine.Index);
    }
  } catch (...) {
    Limit = 0;
    --Home.Present;
    throw;
  }
  --Home.Present;
}

void Job::watchForExit() {
  struct Watch {
    ~Watch() { holdExit(); }
  };
  thread_local Watch ThisThread;
}

/// quick_exit has only a list of handlers, from which each caller takes one.
void Job::watchForQuickExit(unsigned Threads) {
  for (unsigned I = 0; I < Threads; ++I)
    std::at_quick_exit(holdExit);
}

/// Thread 0 takes the parts in order, and stays until it meets Limit or exits
/// itself. So no earlier part is left over when only those in exit are present.
bool Job::isAtRest() const {
  size_t Present = 0;
  for (const Share &Each : Shares)
    Present += Each.Present;
  return Present == Exited.size();
}

/// Returns whether the other parts have come to rest. If the turn is another
/// thread's, it never returns.
bool Job::awaitTurnToExit(const Place &Mine) {
  const auto Deadline = std::chrono::steady_clock::now() + LongestWait;
  std::unique_lock Lock(Exiting);
  Job *Root = &Mine.In;
  while (Root->Outer)
    Root = &Root->Outer->In;
  for (const Place *At = &Mine; At; At = At->In.Outer) {
    At->In.Exited.insert(At->Index);
    At->In.Limit = std::min(At->In.Limit.load(), At->Index);
    Root->Ending.insert(&At->In);
  }

  auto IsEarliest = [&] {
    const Place *At = &Mine;
    while (At && At->Index == *At->In.Exited.begin())
      At = At->In.Outer;
    return !At;
  };
  while (!Root->Decided && IsEarliest()) {
    bool AtRest = std::ranges::all_of(Root->Ending, &Job::isAtRest);
    if (AtRest || std::chrono::steady_clock::now() > Deadline) {
      Root->Decided = true;
      Root->Limit = 0;
      return AtRest;
    }
    Lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    Lock.lock();
  }
  Lock.unlock();
  halt();
}

/// A part that exit has overtaken may find its data gone. That must not change
/// how the program ends.
void Job::haltOnFault(int Signal) {
  if (Here)
    halt();
  sigaction(Signal, &ProgramsAction[Signal], nullptr);
  raise(Signal);
}

void Job::holdExit() {
  const Place *Mine = std::exchange(Here, nullptr);
  if (!Mine)
    return;
  PostponeCancel Postponed;
  if (awaitTurnToExit(*Mine))
    return;
  static std::once_flag Once;
  std::call_once(Once, [] {
    struct sigaction Action = {};
    Action.sa_handler = haltOnFault;
    for (int Signal : Faults)
      sigaction(Signal, &Action, &ProgramsAction[Signal]);
  });
}

} // namespace gfx
