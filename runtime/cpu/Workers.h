// The threads that run loops on the CPU.
#ifndef GFX_RUNTIME_CPU_WORKERS_H
#define GFX_RUNTIME_CPU_WORKERS_H

#include "runtime/Options.h"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

namespace gfx {

class Workers {
public:
  explicit Workers(const Options &Settings);
  ~Workers();

  /// Counts the thread that launches.
  unsigned count() const { return Count; }
  /// Fails once the threads have started.
  bool setCount(unsigned Wanted);
  /// Below count(), and 0 outside a parallel loop.
  static unsigned currentNumber();

  /// Calls Run, which must not throw, for each number below Parts. The caller
  /// takes part, and never waits for another thread's job to make room.
  void forEach(size_t Parts, const std::function<void(size_t)> &Run);

  /// In a child process, which inherits no threads.
  void afterFork() { Orphaned = Started.load(); }

private:
  struct Pool;
  Pool &pool();

  const unsigned Limit;
  std::atomic<unsigned> Count;
  std::atomic<bool> Started = false;
  bool Orphaned = false;
  std::once_flag Once;
  std::unique_ptr<Pool> Threads;
};

} // namespace gfx

#endif
