// Runs a function on every thread of a loop on the CPU.
#include "add.h"
#include <atomic>
#include <cilk/cilk_api.h>
#include <functional>
#include <thread>

// Each thread has one iteration, which it keeps until all have theirs.
static void onEachThread(const std::function<void(int)> &work) {
  const int threads = __cilkrts_get_nworkers();
  std::atomic<int> arrived = 0;
#pragma cilk grainsize = 1
  cilk_for (int i = 0; i < threads; i++) {
    for (++arrived; arrived < threads;)
      std::this_thread::yield();
    work(__cilkrts_get_worker_number());
  }
}
