// Finds the state of each loop, and carries the whole over a fork.
#include "runtime/launch/Runtime.h"

namespace gfx {

Loop &Runtime::stateOf(const GfxRegion &Region) {
  std::atomic_ref<void *> Word(*Region.State);
  auto Current = [&]() -> Loop * {
    auto *State = static_cast<Loop *>(Word.load(std::memory_order_acquire));
    return State && State->process() == Process ? State : nullptr;
  };
  if (Loop *State = Current())
    return *State;
  std::lock_guard Lock(Mutex);
  if (!Current())
    Word = &Loops.emplace_back(Region, Process);
  return *Current();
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
