// The threads that run loops on the CPU.
//
// A cancellation point in a loop's body acts only on the thread that started
// the loop. No more parts are begun, and that thread unwinds once the workers
// have finished theirs.
#pragma once

#include "runtime/support/Options.h"
#include "runtime/threads/ThreadPool.h"

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <unordered_map>

namespace gfx {

class Workers {
public:
  explicit Workers(const Options &Settings);

  /// Counts the thread that launches.
  unsigned count() const { return Count; }
  /// Fails once the threads have started.
  bool setCount(unsigned Wanted);
  /// Below count(), and 0 outside a parallel loop.
  static unsigned currentNumber();

  /// Calls Run for each number below Parts. The caller takes part, and never
  /// waits for another thread's job to make room, or for a thread to start.
  /// Only the caller's cancellation may unwind Run.
  ///
  /// A Key that is not null promises that Run needs no more stack than it did
  /// the first time with that key, which saves a system call.
  void forEach(size_t Parts, const std::function<void(size_t)> &Run,
               const void *Key = nullptr);

  /// In a child process, which inherits no threads.
  void afterFork();

private:
  ThreadPool &findPool(const void *Key);

  const unsigned Limit;
  std::atomic<unsigned> Count;
  std::atomic<bool> Started = false;
  bool Orphaned = false;
  std::mutex Mutex;
  /// Each has larger stacks than the one before.
  std::list<ThreadPool> Pools;
  std::unordered_map<const void *, ThreadPool *> ByKey;
};

} // namespace gfx
