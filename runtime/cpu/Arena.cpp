// Runs tasks in a oneTBB arena of our own.
//
// ThreadSanitizer cannot see how libtbb synchronises. So this file, which holds
// oneTBB's templates, is never instrumented, and announces two edges instead:
// from the caller to each task, and from each task back. Tasks stay unordered,
// so a race between them is still reported.
#include "runtime/cpu/Arena.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <optional>

// Null unless the program has ThreadSanitizer.
extern "C" [[gnu::weak]] void __tsan_acquire(void *Edge);
extern "C" [[gnu::weak]] void __tsan_release(void *Edge);

namespace gfx {
namespace {

struct Edge {
  void leave() {
    if (__tsan_release)
      __tsan_release(this);
  }
  void arrive() {
    if (__tsan_acquire)
      __tsan_acquire(this);
  }
};

} // namespace

struct Arena::State {
  std::optional<tbb::global_control> Oversubscribe;
  tbb::task_arena Threads;
};

unsigned Arena::countCores() { return tbb::info::default_concurrency(); }

Arena::Arena(unsigned Count) : Tbb(std::make_unique<State>()) {
  if (Count > countCores())
    Tbb->Oversubscribe.emplace(tbb::global_control::max_allowed_parallelism,
                               Count);
  Tbb->Threads.initialize(static_cast<int>(Count));
}

Arena::~Arena() = default;

void Arena::run(size_t Times, const std::function<void(unsigned)> &Task) {
  Edge Start, Finish;
  auto Announced = [&](size_t) {
    Start.arrive();
    Task(tbb::this_task_arena::current_thread_index());
    Finish.leave();
  };
  // Workers take the caller's rounding mode, and a cancellation in the
  // program's own use of oneTBB does not cut the loop short.
  tbb::task_group_context Context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  Start.leave();
  Tbb->Threads.execute([&] {
    // A thread that waits for an inner loop must not start an outer iteration.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(size_t{0}, Times, Announced, tbb::simple_partitioner(),
                        Context);
    });
  });
  Finish.arrive();
}

} // namespace gfx
