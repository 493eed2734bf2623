// Shares the parts of a job among threads.
#include "runtime/cpu/Workers.h"

#include "runtime/Override.h"
#include "runtime/cpu/Arena.h"
#include "runtime/queue/Context.h"

#include <vector>

namespace gfx {
namespace {

thread_local unsigned WorkerNumber = 0;
/// Inner loops stay in it, so that a number means one thread in the whole nest.
thread_local Arena *Joined = nullptr;

/// The parts that one thread starts on. It gets the same ones in every launch,
/// so it finds their data in its cache. Then it helps the others with theirs.
struct alignas(64) Share {
  std::atomic<size_t> Next;
  size_t End;

  /// End or more if none is left. Finding that out writes nothing.
  size_t take() { return Next < End ? Next++ : End; }
};

} // namespace

/// Each outermost job has an arena to itself. In a shared one, every place
/// could be taken by iterations that wait for a thread which then finds none,
/// as they do for the queue's. The arenas all draw on the same threads.
struct Workers::Pool {
  /// The latest to be given back, so that one caller keeps to one arena.
  std::unique_ptr<Arena> take(unsigned Count) {
    std::lock_guard Lock(Mutex);
    if (Idle.empty())
      return std::make_unique<Arena>(Count);
    std::unique_ptr<Arena> Latest = std::move(Idle.back());
    Idle.pop_back();
    return Latest;
  }

  void giveBack(std::unique_ptr<Arena> Used) {
    std::lock_guard Lock(Mutex);
    Idle.push_back(std::move(Used));
  }

  std::mutex Mutex;
  std::vector<std::unique_ptr<Arena>> Idle;
};

Workers::Workers(const Options &Settings)
    : Limit(Settings.MaxThreads),
      Count(std::min(Limit, Settings.Workers ? Settings.Workers
                                             : Arena::countCores())) {}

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
    Threads = std::make_unique<Pool>();
  });
  return *Threads;
}

void Workers::forEach(size_t Parts, const std::function<void(size_t)> &Run) {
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
  std::unique_ptr<Arena> Own = Joined ? nullptr : pool().take(Count);
  Arena *Place = Joined ? Joined : Own.get();
  auto RunAsWorker = [&, ForTask = InsideTask](unsigned Number) {
    Override Inherited(InsideTask, ForTask);
    Override Inside(Joined, Place);
    Override Numbered(WorkerNumber, Number);
    for (size_t I = 0; I < Shares.size(); ++I) {
      Share &From = Shares[(WorkerNumber + I) % Shares.size()];
      for (size_t Part = From.take(); Part < From.End; Part = From.take())
        Run(Part);
    }
  };
  Place->run(Shares.size(), std::ref(RunAsWorker));
  if (Own)
    pool().giveBack(std::move(Own));
}

} // namespace gfx
