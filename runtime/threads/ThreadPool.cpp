// A thread that wants help posts a notice with seats, which idle threads take.
//
// No wake-up is lost: whoever posts or takes a seat then looks for threads that
// are still searching, and a thread that stops searching then looks for seats.
#include "runtime/threads/ThreadPool.h"

#include "runtime/report/Report.h"
#include "runtime/threads/Job.h"

#include <cxxabi.h>
#include <immintrin.h>
#include <thread>
#include <utility>

// Null unless the program has ThreadSanitizer.
extern "C" [[gnu::weak]] void __tsan_acquire(void *Edge);
extern "C" [[gnu::weak]] void __tsan_release(void *Edge);

namespace gfx {
namespace {

/// A program's ThreadSanitizer cannot see our atomics. It is told of two edges:
/// from the caller to each helper, and back. Helpers stay unordered, so a race
/// between them is still reported.
void announce(void (*End)(void *), void *Edge) {
  if (End)
    End(Edge);
}

using Clock = std::chrono::steady_clock;

/// Loops often follow each other sooner than a sleeping thread could wake.
constexpr std::chrono::milliseconds StayAwake(1);
constexpr int PausesBeforeYield = 64;
/// Each thread wakes or starts this many, so that none has to call them all.
constexpr int MostRecruits = 3;
/// After the system has refused a thread.
constexpr std::chrono::seconds RetryDelay(1);

/// Returns false if it is better to sleep than to go on.
template <typename Fn> bool spinUntil(Fn Done) {
  for (Clock::time_point End = Clock::time_point::max();;) {
    for (int Pause = 0; Pause < PausesBeforeYield; ++Pause) {
      if (Done())
        return true;
      _mm_pause();
    }
    Clock::time_point Now = Clock::now();
    if (Now > End)
      return false;
    End = std::min(End, Now + StayAwake);
    std::this_thread::yield();
  }
}

} // namespace

ThreadPool::ThreadPool(unsigned MostThreads, size_t StackBytes)
    : MostThreads(MostThreads), StackBytes(StackBytes) {
  Threads.reserve(MostThreads);
}

ThreadPool::~ThreadPool() {
  Stopping = true;
  ++Alarms;
  Alarms.notify_all();
  std::unique_lock Lock(Growing);
  std::vector<std::unique_ptr<Thread>> Ending = std::move(Threads);
  Lock.unlock();
  Ending.clear();
  for (Notice *At = First.Next; At;)
    delete std::exchange(At, At->Next.load());
}

void ThreadPool::run(unsigned Helpers, const Task &Work) {
  Notice &Posted = claimNotice();
  struct Closer {
    Notice &Posted;
    int Seats;
    ~Closer() { close(Posted, Seats); }
  } AtEnd{Posted, static_cast<int>(Helpers)};
  Posted.Work = &Work;
  announce(__tsan_release, &Posted.Seats);
  Posted.Seats = AtEnd.Seats;
  recruit();
  Work(0);
}

ThreadPool::Notice &ThreadPool::claimNotice() {
  Notice *At = &First;
  for (; At->InUse || At->InUse.exchange(true); At = At->Next) {
    if (At->Next)
      continue;
    Notice *None = nullptr, *New = new Notice;
    if (!At->Next.compare_exchange_strong(None, New))
      delete New;
  }
  return *At;
}

void ThreadPool::close(Notice &Posted, int Seats) {
  const int Taken = Seats - std::max(Posted.Seats.exchange(0), 0);
  if (!spinUntil([&] { return Posted.Finished == Taken; }))
    for (int Seen = 0; (Seen = Posted.Finished) != Taken;)
      Posted.Finished.wait(Seen);
  announce(__tsan_acquire, &Posted.Finished);
  Posted.Finished.store(0, std::memory_order_relaxed);
  Posted.InUse.store(false, std::memory_order_release);
}

int ThreadPool::openSeats() const {
  int Total = 0;
  for (const Notice *At = &First; At; At = At->Next)
    Total += std::max(At->Seats.load(), 0);
  return Total;
}

ThreadPool::Notice *ThreadPool::takeSeat() {
  for (Notice *At = &First; At; At = At->Next)
    if (At->Seats > 0 && At->Seats.fetch_sub(1) > 0)
      return At;
  return nullptr;
}

void ThreadPool::recruit() {
  if (Full && Sleeping == 0)
    return;
  const int Open = openSeats();
  const int Wanted = std::min(Open - Searching, MostRecruits);
  const int Asleep = Sleeping;
  for (int I = 0; I < Wanted; ++I) {
    if (I < Asleep) {
      ++Alarms;
      Alarms.notify_one();
    } else if (!Full) {
      startThread();
    }
  }
}

void ThreadPool::startThread() {
  std::lock_guard Lock(Growing);
  if (Full || Stopping || Clock::now() < NextAttempt)
    return;
  const unsigned Number = Threads.size() + 1;
  ++Searching;
  if (auto New = Thread::start(StackBytes, [this, Number] { serve(Number); })) {
    Threads.push_back(std::move(New));
    Full = Number == MostThreads;
    return;
  }
  --Searching;
  NextAttempt = Clock::now() + RetryDelay;
}

void ThreadPool::serve(unsigned Number) {
  // This takes the loader's lock. Whoever has that must not wait for us.
  Job::watchForExit();
  while (!Stopping) {
    Notice *Seat = nullptr;
    if (!spinUntil([&] { return (Seat = takeSeat()) != nullptr; })) {
      sleep();
      continue;
    }
    --Searching;
    recruit();
    announce(__tsan_acquire, &Seat->Seats);
    try {
      (*Seat->Work)(Number);
    } catch (const abi::__forced_unwind &) {
      stop("", "an iteration has ended or cancelled one of the runtime's "
               "threads: leave the loop before calling pthread_exit");
    }
    announce(__tsan_release, &Seat->Finished);
    ++Searching;
    ++Seat->Finished;
    Seat->Finished.notify_one();
  }
}

void ThreadPool::sleep() {
  const int Seen = Alarms;
  ++Sleeping;
  --Searching;
  if (openSeats() == 0 && !Stopping)
    Alarms.wait(Seen);
  ++Searching;
  --Sleeping;
}

} // namespace gfx
