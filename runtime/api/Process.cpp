// Starts the one runtime of the process, and sees it through fork and exit.
//
// fork waits for the queue, but not for other threads' loops. In the child,
// loops fall back if a driver had started, and run on one thread if the CPU's
// workers had. To need a result that was still on a device stops the child.
//
// exit waits for the queue, and for what other threads have running in a driver
// or a compiler. On the main thread that comes before any static destructor. On
// another, the static objects that were made after the first loop are destroyed
// before the queue is waited for.
#include "runtime/api/Process.h"
#include "runtime/api/Clocks.h"
#include "runtime/api/Interpose.h"
#include "runtime/code/Exports.h"
#include "runtime/device/DriverUse.h"
#include "runtime/queue/KernelTable.h"
#include "runtime/support/Habits.h"

#include <pthread.h>
#include <unistd.h>

using namespace gfx;

namespace {

/// Never destroyed: loops may run in static destructors, and on other threads
/// while the program exits.
std::atomic<Session *> Instance = nullptr;

/// Held over a fork, so that a child never inherits half a runtime.
std::mutex Starting;

/// A driver may fork to run its compiler, with its own locks and ours held.
/// That child never comes back to the runtime.
template <void (*Handler)()> void unlessInDriver() {
  PostponeCancel Postponed;
  if (!DriverUse::isOnThisThread())
    Handler();
}

/// Waits for the queue, if there is one. It copies nothing back: the memory may
/// be gone, and a later wait still can.
void drainAtExit() {
  PostponeCancel Postponed;
  if (Session *Started = Instance)
    Started->Tasks.drain();
  // Its failure is still the program's.
  if (DriverUse::isOnThisThread())
    return;
  settleDevices();
  if (Session *Started = Instance)
    Started->Shared.Tools.Expected.finish();
}

void lockForFork() {
  Starting.lock();
  kernelTable().Mutex.lock();
  if (Session *Started = Instance)
    Started->beforeFork();
  exportsMutex().lock();
  if (SharedHeap *Heap = SharedHeap::active())
    Heap->beforeFork();
}

void unlockTables() {
  exportsMutex().unlock();
  kernelTable().Mutex.unlock();
  Starting.unlock();
}

void afterForkInParent() {
  if (SharedHeap *Heap = SharedHeap::active())
    Heap->afterForkInParent();
  if (Session *Started = Instance)
    Started->afterForkInParent();
  unlockTables();
}

void afterForkInChild() {
  // All else may have its own objects there.
  if (SharedHeap *Heap = SharedHeap::active())
    Heap->afterForkInChild();
  DriverUse::afterForkInChild();
  restartTraceInChild();
  if (Session *Started = Instance)
    Started->afterForkInChild();
  unlockTables();
}

__attribute__((constructor)) void watchForkAndExit() {
  DriverUse::DrainQueue = drainAtExit;
  // Nor does a child inherit half a table.
  kernelTable();
  exportsMutex();
  pthread_atfork(unlessInDriver<lockForFork>, unlessInDriver<afterForkInParent>,
                 unlessInDriver<afterForkInChild>);

  // exit destroys its thread's variables first, before any static object or
  // driver that queued work or another thread may need.
  struct MainThread {
    ~MainThread() {
      drainAtExit();
      DriverUse::beginExit();
    }
  };
  if (gettid() == getpid())
    thread_local MainThread Exits;
}

void start() {
  Runtime *New = nullptr;
  try {
    Options Settings = readOptions();
    Settings.ClocksWait = ownsClocks();
    Settings.MayHandleSignals = mayHandleSignals();
    New = new Runtime(std::move(Settings), Backends);
    startTrace(New->Settings);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  Instance = new Session(*New);
}

/// The child gets the results of what was queued before the fork. The later
/// this is registered, the sooner it runs: before others lock what a task may
/// need.
void finishQueue() {
  if (Session *Started = Instance)
    Started->Tasks.finish();
}

/// Runs after the destructors of everything that links this library.
__attribute__((destructor)) void printTimesAtExit() {
  if (Session *Started = Instance; Started && Started->Shared.Settings.ShowTime)
    Started->Shared.printTimes();
}

} // namespace

/// Only the main thread has a variable whose destructor tells of exit. On
/// another, a driver's handlers would run under the threads that work aside.
GFX_EXPORT void exit(int Status) noexcept {
  if (Session *Started = Instance; Started && !DriverUse::isOnThisThread())
    Started->Shared.Tools.Expected.finish();
  DriverUse::endWorkAside();
  theirs<exit>("exit")(Status);
  __builtin_unreachable();
}

Session &gfx::session() {
  if (Session *Started = Instance)
    return *Started;
  PostponeCancel Postponed;
  // Racing threads may each register these, which does no harm.
  pthread_atfork(unlessInDriver<finishQueue>, nullptr, nullptr);
  std::atexit(drainAtExit);
  std::lock_guard Lock(Starting);
  if (!Instance)
    start();
  return *Instance;
}

/// Apart from the Runtime, so that registering does not read the environment.
KernelTable &gfx::kernelTable() {
  static auto *const Table = new KernelTable;
  return *Table;
}
