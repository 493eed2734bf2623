// Shares the parts of a job among threads.
#include "runtime/threads/Workers.h"

#include "runtime/support/Override.h"
#include "runtime/threads/Job.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cfenv>

namespace gfx {
namespace {

thread_local unsigned WorkerNumber = 0;
/// Inner loops stay in it, so that a number means one thread in the whole nest.
thread_local ThreadPool *Joined = nullptr;

} // namespace

Workers::Workers(const Options &Settings) : Limit(Settings.MaxThreads) {
  const unsigned Cores = countCores();
  setCount(Settings.Workers ? Settings.Workers : Cores);
}

bool Workers::setCount(unsigned Wanted) {
  if (Started)
    return false;
  Count = std::min(Limit, Wanted);
  return true;
}

unsigned Workers::currentNumber() { return WorkerNumber; }

void Workers::afterFork() {
  Orphaned = Started;
  Job::afterFork();
}

ThreadPool &Workers::findPool(const void *Key) {
  if (!Started)
    Started = true;
  std::lock_guard Lock(Mutex);
  ThreadPool *&Chosen = ByKey[Key];
  if (Key && Chosen)
    return *Chosen;
  const size_t Stack = neededStack();
  if (Pools.empty() || Pools.back().stackBytes() < Stack) {
    Job::watchForQuickExit(Count);
    Pools.emplace_back(Count - 1, Stack);
  }
  Chosen =
      &*std::ranges::lower_bound(Pools, Stack, {}, &ThreadPool::stackBytes);
  return *Chosen;
}

void Workers::forEach(size_t Parts, const std::function<void(size_t)> &Run,
                      const void *Key) {
  if (Orphaned || Count == 1 || Parts < 2) {
    for (size_t Part = 0; Part < Parts; ++Part)
      Run(Part);
    return;
  }
  ThreadPool &Pool = Joined ? *Joined : findPool(Key);
  Job Whole(Parts, Count, Run);
  femode_t Rounding;
  fegetmode(&Rounding);
  auto Work = [&, ForTask = InsideTask](unsigned Helper) {
    if (Helper != 0)
      fesetmode(&Rounding);
    Override Inherited(InsideTask, ForTask);
    Override Inside(Joined, &Pool);
    Override Numbered(WorkerNumber, Helper != 0 ? Helper : WorkerNumber);
    Whole.work(Helper);
  };
  Pool.run(Whole.width() - 1, std::ref(Work));
}

} // namespace gfx
