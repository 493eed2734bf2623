// The state that all launches of a process share.
#pragma once

#include "runtime/backends/DeviceList.h"
#include "runtime/code/Loop.h"
#include "runtime/data/Registry.h"
#include "runtime/data/Svm.h"
#include "runtime/launch/Choice.h"
#include "runtime/launch/Shortcut.h"
#include "runtime/launch/gpu/Tools.h"
#include "runtime/threads/Workers.h"

namespace gfx {

class Runtime {
public:
  Runtime(Options Given, std::span<const Backend> Candidates)
      : Settings(std::move(Given)), Threads(Settings),
        Devices(Settings, Candidates, Threads) {}

  /// Throws Error if the region is not what this runtime expects.
  Loop &stateOf(const GfxRegion &Region);
  /// Null before its first launch.
  Loop *knownStateOf(const GfxRegion &Region) const;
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
  Chooser Sides;
  Shortcuts Small;

private:
  std::mutex Mutex;
  std::deque<Loop> Loops;
  /// How many forks deep this is. A child starts its loops afresh, since their
  /// locks may belong to threads that it does not have.
  uint64_t Process = 0;

public:
  /// It comes last, so that its threads end before what they use.
  GpuTools Tools{Settings};
};

} // namespace gfx
