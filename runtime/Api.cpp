// The functions that libgfxrt exports, and the one Runtime behind them.
// The headers' declarations decide what is visible.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#include "gfx/gfx_rt.h"
#pragma GCC visibility pop

#include "runtime/Api.h"
#include "runtime/cpu/HostCode.h"
#include "runtime/queue/KernelTable.h"
#include "runtime/queue/Signals.h"

#include <cstring>
#include <cxxabi.h>
#include <pthread.h>

#define GFX_EXPORT extern "C" __attribute__((visibility("default")))

using namespace gfx;

namespace {

/// Never destroyed: loops may run in static destructors, and on other threads
/// while the program exits.
std::atomic<Runtime *> Instance = nullptr;

Session *Asynchronous = nullptr;

/// The child gets the results of what was queued before the fork.
void beforeFork() {
  Instance.load()->Tasks.finish();
  kernelTable().Mutex.lock();
  Asynchronous->beforeFork();
  Instance.load()->beforeFork();
}

void afterForkInParent() {
  Instance.load()->afterForkInParent();
  Asynchronous->afterForkInParent();
  kernelTable().Mutex.unlock();
}

void afterForkInChild() {
  Instance.load()->afterForkInChild();
  Asynchronous->afterForkInChild();
  kernelTable().Mutex.unlock();
}

/// Copies nothing back: the memory may be gone, and a later wait still can.
void drainAtExit() {
  if (Runtime *Started = Instance)
    Started->Tasks.drain();
}

/// exit destroys its thread's variables first, before any static object or
/// driver that queued work may need.
__attribute__((constructor)) void drainBeforeStaticDestructors() {
  struct Drain {
    ~Drain() { drainAtExit(); }
  };
  thread_local Drain AtExitOfThisThread;
}

Runtime *start() {
  try {
    Instance = new Runtime(Options::fromEnvironment(), Backends);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  Asynchronous = new Session(*Instance);
  pthread_atfork(beforeFork, afterForkInParent, afterForkInChild);
  std::atexit(drainAtExit);
  return Instance;
}

/// Runs after the destructors of everything that links this library.
__attribute__((destructor)) void printTimesAtExit() {
  if (Runtime *Started = Instance; Started && Started->Settings.ShowTime)
    Started->printTimes();
}

std::string describeDefaultDevice() {
  const Gpu *Found = session().defaultDevice();
  if (Found)
    return Found->info().Name + " (" + Found->label() + ")";
  return cpuName() + " (cpu)";
}

} // namespace

Runtime &gfx::runtime() {
  static Runtime *const Started = start();
  return *Started;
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

GFX_EXPORT void __gfx_rethrow(void *Exception) {
  struct Handler {
    explicit Handler(void *Caught) { abi::__cxa_begin_catch(Caught); }
    ~Handler() { abi::__cxa_end_catch(); }
  } Active(Exception);
  throw;
}

GFX_EXPORT const char *_GFX_get_device_name() {
  static const std::string *Name = new std::string(describeDefaultDevice());
  return Name->c_str();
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
