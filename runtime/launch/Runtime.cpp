// Finds the state of each loop, and carries the whole over a fork.
#include "runtime/launch/Runtime.h"

namespace gfx {

Loop *Runtime::knownStateOf(const GfxRegion &Region) const {
  auto *State = static_cast<Loop *>(
      std::atomic_ref(*Region.State).load(std::memory_order_acquire));
  return State && State->process() == Process ? State : nullptr;
}

Loop &Runtime::stateOf(const GfxRegion &Region) {
  if (Loop *State = knownStateOf(Region))
    return *State;
  std::lock_guard Lock(Mutex);
  if (!knownStateOf(Region))
    std::atomic_ref(*Region.State).store(&Loops.emplace_back(Region, Process));
  return *knownStateOf(Region);
}

void Runtime::printTimes() {
  std::lock_guard Lock(Mutex);
  TimeTable Table;
  for (Loop &State : Loops)
    if (State.process() == Process)
      State.addRowsTo(Table);
  for (const std::string &Line : formatTimes(Table))
    say(Line);
}

void Runtime::beforeFork() {
  Small.Mutex.lock();
  Sides.Mutex.lock();
  Svm.Mutex.lock();
  Mutex.lock();
  Ranges.beforeFork();
}

void Runtime::afterForkInParent() {
  Ranges.afterForkInParent();
  Mutex.unlock();
  Svm.Mutex.unlock();
  Sides.Mutex.unlock();
  Small.Mutex.unlock();
}

void Runtime::afterForkInChild() {
  ++Process;
  Devices.afterFork();
  Threads.afterFork();
  Ranges.afterForkInChild();
  Mutex.unlock();
  Svm.Mutex.unlock();
  Sides.Mutex.unlock();
  Small.Mutex.unlock();
}

} // namespace gfx
