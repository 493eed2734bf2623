// Runs parts in a oneTBB arena of our own.
#include "runtime/cpu/Workers.h"

#include "runtime/queue/Context.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace gfx {
namespace {

thread_local unsigned WorkerNumber = 0;

unsigned countCores() { return tbb::info::default_concurrency(); }

/// The parts that one thread starts on. It gets the same ones in every launch,
/// so it finds their data in its cache. Then it helps the others with theirs.
struct alignas(64) Share {
  std::atomic<size_t> Next;
  size_t End;

  /// End or more if none is left. Finding that out writes nothing.
  size_t take() { return Next < End ? Next++ : End; }
};

} // namespace

struct Workers::Pool {
  explicit Pool(unsigned Count)
      : Arena(static_cast<int>(Count)), CopyArena(static_cast<int>(Count)) {
    if (Count > countCores())
      Oversubscribe.emplace(tbb::global_control::max_allowed_parallelism,
                            Count);
    Arena.initialize();
  }

  std::optional<tbb::global_control> Oversubscribe;
  tbb::task_arena Arena;
  tbb::task_arena CopyArena;
};

Workers::Workers(const Options &Settings)
    : Limit(Settings.MaxThreads),
      Count(std::min(Limit,
                     Settings.Workers ? Settings.Workers : countCores())) {}

Workers::~Workers() = default;

bool Workers::setCount(unsigned Wanted) {
  if (Started)
    return false;
  Count = std::min(Limit, Wanted);
  return true;
}

unsigned Workers::currentNumber() { return WorkerNumber; }

Workers::Pool &Workers::pool() {
  std::call_once(Once, [&] {
    Started = true;
    Threads = std::make_unique<Pool>(Count);
  });
  return *Threads;
}

void Workers::forEach(size_t Parts, const std::function<void(size_t)> &Run,
                      Job Kind) {
  if (Orphaned || Count == 1) {
    for (size_t Part = 0; Part < Parts; ++Part)
      Run(Part);
    return;
  }
  std::vector<Share> Shares(std::min<size_t>(Count, Parts));
  for (size_t I = 0; I < Shares.size(); ++I) {
    Shares[I].Next = Parts * I / Shares.size();
    Shares[I].End = Parts * (I + 1) / Shares.size();
  }
  auto RunAsWorker = [&, ForTask = InsideTask](size_t) {
    Override Inherited(InsideTask, ForTask);
    Override Numbered(WorkerNumber,
                      unsigned(tbb::this_task_arena::current_thread_index()));
    for (size_t I = 0; I < Shares.size(); ++I) {
      Share &From = Shares[(WorkerNumber + I) % Shares.size()];
      for (size_t Part = From.take(); Part < From.End; Part = From.take())
        Run(Part);
    }
  };
  // Workers take the caller's rounding mode, and a cancellation in the
  // program's own use of oneTBB does not cut the loop short.
  tbb::task_group_context Context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  (Kind == Job::Copy ? pool().CopyArena : pool().Arena).execute([&] {
    // A thread that waits for an inner loop must not start an outer iteration.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(size_t{0}, Shares.size(), RunAsWorker,
                        tbb::simple_partitioner(), Context);
    });
  });
}

} // namespace gfx
