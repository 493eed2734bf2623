// The state that all launches of a process share.
#pragma once

#include "runtime/backends/DeviceList.h"
#include "runtime/code/Loop.h"
#include "runtime/data/Svm.h"
#include "runtime/queue/Queue.h"
#include "runtime/threads/Workers.h"

namespace gfx {

class Runtime {
public:
  Runtime(Options Given, std::span<const Backend> Candidates)
      : Settings(std::move(Given)), Threads(Settings),
        Devices(Settings, Candidates, Threads) {}

  /// Runs a region now, on this thread. A fatal error stops the program.
  void launch(const GfxRegion &Region, std::span<const GfxClause> List,
              const void *Captures, uint64_t Count);

  /// The table of GFX_SHOW_TIME.
  void printTimes();

  void beforeFork();
  void afterForkInParent();
  void afterForkInChild();

  const Options Settings;
  Workers Threads;
  DeviceList Devices;
  SvmHeap Svm;
  Registry Ranges;

private:
  Loop &stateOf(const GfxRegion &Region);

  std::mutex Mutex;
  std::deque<Loop> Loops;
  /// How many forks deep this is. A child starts its loops afresh, since their
  /// locks may belong to threads that it does not have.
  uint64_t Process = 0;

public:
  /// Last, because its thread uses the rest until it is destroyed.
  Queue Tasks{Ranges};
};

} // namespace gfx
