// The functions that libgfxrt exports, and the one Runtime behind them.
// The headers' declarations decide what is visible.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#include "gfx/gfx_rt.h"
#pragma GCC visibility pop

#include "runtime/api/Process.h"
#include "runtime/code/Exports.h"
#include "runtime/code/HostCode.h"
#include "runtime/device/DriverUse.h"
#include "runtime/queue/KernelTable.h"
#include "runtime/queue/Signals.h"
#include "runtime/support/Override.h"

#include <cstring>
#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

using namespace gfx;

namespace {

/// Never destroyed: loops may run in static destructors, and on other threads
/// while the program exits.
std::atomic<Runtime *> Instance = nullptr;

Session *Asynchronous = nullptr;

/// Held over a fork, so that a child never inherits half a runtime.
std::mutex Starting;

/// A driver may fork to run its compiler, with its own locks and ours held.
/// That child never comes back to the runtime.
template <void (*Handler)()> void unlessInDriver() {
  PostponeCancel Postponed;
  if (!DriverUse::isOnThisThread())
    Handler();
}

void lockForFork() {
  Starting.lock();
  kernelTable().Mutex.lock();
  if (Runtime *Started = Instance) {
    Asynchronous->beforeFork();
    Started->beforeFork();
  }
  exportsMutex().lock();
}

void unlockTables() {
  exportsMutex().unlock();
  kernelTable().Mutex.unlock();
  Starting.unlock();
}

void afterForkInParent() {
  if (Runtime *Started = Instance) {
    Started->afterForkInParent();
    Asynchronous->afterForkInParent();
  }
  unlockTables();
}

void afterForkInChild() {
  DriverUse::afterForkInChild();
  restartTraceInChild();
  if (Runtime *Started = Instance) {
    Started->afterForkInChild();
    Asynchronous->afterForkInChild();
  }
  unlockTables();
}

__attribute__((constructor)) void watchForkAndExit() {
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
    New = new Runtime(Options::fromEnvironment(), Backends);
    startTrace(New->Settings);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  Asynchronous = new Session(*New);
  Instance = New;
}

/// The child gets the results of what was queued before the fork. The later
/// this is registered, the sooner it runs: before others lock what a task may
/// need.
void finishQueue() {
  if (Runtime *Started = Instance)
    Started->Tasks.finish();
}

/// Runs after the destructors of everything that links this library.
__attribute__((destructor)) void printTimesAtExit() {
  if (Runtime *Started = Instance; Started && Started->Settings.ShowTime)
    Started->printTimes();
}

/// Unlike a static variable's guard, call_once survives a fork half way.
template <typename Fn> const char *rememberName(Fn Describe) {
  static std::once_flag Once;
  static const std::string *Name = nullptr;
  std::call_once(Once, [&] { Name = new std::string(Describe()); });
  return Name->c_str();
}

} // namespace

void gfx::drainAtExit() {
  PostponeCancel Postponed;
  if (Runtime *Started = Instance)
    Started->Tasks.drain();
}

Runtime &gfx::runtime() {
  if (Runtime *Started = Instance)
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

Session &gfx::session() {
  runtime();
  return *Asynchronous;
}

GFX_EXPORT void __gfx_launch(const GfxRegion *Region, const GfxClause *Clauses,
                             uint32_t ClauseCount, const void *Captures,
                             uint64_t Count) {
  KeepErrno Guard;
  launchInOrder(runtime(), *Region, {Clauses, ClauseCount}, Captures, Count);
}

GFX_EXPORT uint64_t __gfx_peek(GfxFrame *Launch, const void *Address,
                               uint32_t Size, uint32_t Flags) {
  auto &Whole = static_cast<Frame &>(*Launch);
  try {
    return Whole.peek(addressOf(Address), Size, Flags);
  } catch (const Error &Problem) {
    stop(locate(Whole.Region), Problem.what());
  }
}

GFX_EXPORT void __gfx_seed(GfxFrame *Launch, const void *Address, uint64_t Size,
                           uint32_t Type, uint32_t Rule) {
  auto &Whole = static_cast<Frame &>(*Launch);
  try {
    Whole.checkSeed(spanOf(Address, Size), Type, Rule);
  } catch (const Error &Problem) {
    stop(locate(Whole.Region), Problem.what());
  }
}

GFX_EXPORT void __gfx_conflict(GfxFrame *Launch, const char *Reason) {
  if (Reason)
    static_cast<Frame *>(Launch)->Conflict = Reason;
}

GFX_EXPORT void __gfx_offer_witness(GfxFrame *Launch, GfxWitness *Witness) {
  static_cast<Frame *>(Launch)->Witness = Witness;
}

GFX_EXPORT void __gfx_rethrow(void *Exception) {
  struct Handler {
    explicit Handler(void *Caught) { abi::__cxa_begin_catch(Caught); }
    ~Handler() { abi::__cxa_end_catch(); }
  } Active(Exception);
  throw;
}

GFX_EXPORT const char *_GFX_get_device_name() {
  PostponeCancel Postponed;
  if (const Gpu *Found = session().defaultDevice())
    return rememberName(
        [&] { return Found->info().Name + " (" + Found->label() + ")"; });
  return rememberName([] { return cpuName() + " (cpu)"; });
}

GFX_EXPORT int __cilkrts_get_nworkers() {
  return static_cast<int>(runtime().Threads.count());
}

GFX_EXPORT int __cilkrts_get_worker_number() {
  return static_cast<int>(Workers::currentNumber());
}

/// The results are those of Intel's Cilk runtime.
GFX_EXPORT int __cilkrts_set_param(const char *Name, const char *Value) {
  enum { Success, Unimplemented, OutOfRange, Invalid, TooLate };
  if (!Name || !Value)
    return Invalid;
  if (std::strcmp(Name, "nworkers") != 0)
    return Unimplemented;
  std::optional<uint64_t> Count = parseNumber(Value);
  if (!Count)
    return Invalid;
  if (*Count < 1 || *Count > Options::MostWorkers)
    return OutOfRange;
  return runtime().Threads.setCount(*Count) ? Success : TooLate;
}
