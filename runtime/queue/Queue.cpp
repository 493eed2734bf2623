// Runs tasks in order, and hands their memory back to whoever waits.
#include "runtime/queue/Queue.h"

#include "runtime/device/DriverUse.h"
#include "runtime/queue/Status.h"
#include "runtime/support/Library.h"
#include "runtime/support/Override.h"

namespace gfx {
namespace {

std::string nameOf(uint64_t Id) { return "task " + std::to_string(Id); }

} // namespace

std::string describe(const std::exception_ptr &Failure) {
  try {
    std::rethrow_exception(Failure);
  } catch (const std::exception &Problem) {
    return Problem.what();
  } catch (...) {
    return "it threw an exception";
  }
}

Queue::~Queue() {
  {
    std::lock_guard Lock(Mutex);
    Stopping = true;
  }
  Submitted.notify_all();
  Servers.clear();
}

uint64_t Queue::submit(Job Work, std::unique_lock<std::mutex> Placed) {
  // Exit may be past its last wait, so have another when this handler returns.
  if (DriverUse::isExitingThread())
    std::atexit(DriverUse::DrainQueue);
  const bool InLoader = Work.Library && !InsideTask && isCalledByLoader();
  // A library that is being unloaded cannot be kept, and now need not be.
  if (InLoader)
    Work.Library = nullptr;
  const size_t Stack = neededStack();
  std::unique_lock Lock(Mutex);
  const bool Served = ensureServer(Stack);
  const bool Here = InLoader || (!Served && !InsideTask);
  const uint64_t Id = Issued + 1;
  Task &New = Pending.emplace_back(Task{Id, std::move(Work), {}, {}, {}, Here});
  std::fegetenv(&New.Rounding);
  if (New.Work.Tag)
    Signals[*New.Work.Tag] = Id;
  Issued = Id;
  if (Placed)
    Placed.unlock();
  if (Here)
    runOnCaller(Id, Lock);
  Submitted.notify_all();
  return Id;
}

/// Returns whether the queue has a thread with that much stack.
bool Queue::ensureServer(size_t Stack) {
  if (Stack <= ServerStack)
    return true;
  // A thread that has started waits for the lock, so it must not be joined.
  Servers.reserve(Servers.size() + 1);
  auto New = Thread::start(Stack, [this, Stack] { serve(Stack); });
  if (!New)
    return false;
  Servers.push_back(std::move(New));
  ServerStack = Stack;
  return true;
}

bool Queue::isFirstFree() const {
  return !Running && !Pending.empty() && !Pending.front().RunByCaller;
}

void Queue::serve(size_t Stack) {
  InsideTask = true;
  std::unique_lock Lock(Mutex);
  auto IsOver = [&] {
    return Stack != ServerStack || (Stopping && Pending.empty());
  };
  while (!IsOver()) {
    if (isFirstFree())
      runFirst(Lock);
    else
      Submitted.wait(Lock);
  }
  Submitted.notify_all();
}

void Queue::runOnCaller(uint64_t Id, std::unique_lock<std::mutex> &Lock) {
  Progressed.wait(Lock, [&] { return Finished + 1 == Id; });
  Override AsTask(InsideTask, true);
  std::fenv_t Own;
  std::fegetenv(&Own);
  // Nobody else may be there to run what the task has queued.
  do
    runFirst(Lock);
  while (Servers.empty() && isFirstFree());
  std::fesetenv(&Own);
}

void Queue::runFirst(std::unique_lock<std::mutex> &Lock) {
  Task &Next = Pending.front();
  Running = true;
  Lock.unlock();
  run(Next);

  Lock.lock();
  {
    Task Done = std::move(Next);
    Pending.pop_front();
    Running = false;
    record(Done);
    Lock.unlock();
    Progressed.notify_all();
  }
  Lock.lock();
}

void Queue::run(Task &Next) {
  std::fesetenv(&Next.Rounding);
  try {
    Next.Work.Run(Next.Kernel);
  } catch (...) {
    Next.Failure = std::current_exception();
    // Nobody may ever wait for it.
    say(nameOf(Next.Id) + " failed: " + describe(Next.Failure));
  }
  Next.Work.Run = nullptr;
}

void Queue::record(Task &Done) {
  Finished = Done.Id;
  if (!Done.Work.Tag) {
    Unretired.push_back(std::move(Done));
    return;
  }
  if (Signals[*Done.Work.Tag] == Done.Id)
    Signals.erase(*Done.Work.Tag);
  if (Done.Work.Library) {
    Unneeded.push_back(std::move(Done.Work.Library));
    AnyUnneeded = true;
  }
}

void Queue::releaseLibraries() {
  if (!AnyUnneeded || InsideTask)
    return;
  std::vector<std::shared_ptr<void>> Old; // Destroyed without the lock.
  std::lock_guard Lock(Mutex);
  Old.swap(Unneeded);
  AnyUnneeded = false;
}

/// Id has finished. Later tasks may be using the same bytes: whatever they
/// write after this, they keep anew or bring back themselves.
void Queue::settle(uint64_t Id) {
  std::lock_guard OneAtATime(Settling);
  if (Id <= Settled)
    return;
  SpanSet Touched;
  {
    std::lock_guard Lock(Mutex);
    auto At =
        std::ranges::upper_bound(Unretired, Settled.load(), {}, &Task::Id);
    for (; At != Unretired.end() && At->Id <= Id; ++At)
      for (Span Bytes : At->Kernel.Touched)
        Touched.add(Bytes);
  }
  Costs Uncounted;
  try {
    for (Span Bytes : Touched)
      Ranges.returnShared(Bytes, Uncounted);
  } catch (const Error &Problem) {
    stop(nameOf(Id), Problem.what());
  }
  Settled = Id;
}

void Queue::retire(uint64_t Id) {
  std::vector<Task> Old; // Destroyed without the lock.
  {
    std::lock_guard Lock(Mutex);
    Retired = std::max(Retired, Id);
    for (; !Unretired.empty() && Unretired.front().Id <= Id;
         Unretired.pop_front())
      Old.push_back(std::move(Unretired.front()));
  }
  for (const Task &Done : Old)
    if (Done.Failure)
      throw Refusal(GFX_KERNEL_FAILED,
                    nameOf(Done.Id) + " failed: " + describe(Done.Failure));
}

void Queue::wait(uint64_t Id, int Milliseconds) {
  std::unique_lock Lock(Mutex);
  if (Id > Issued)
    throw Refusal(GFX_TASKID_NOT_FOUND, nameOf(Id) + " was never queued");
  if (Id != 0 && Id <= Retired)
    throw Refusal(GFX_TASKID_NOT_FOUND, nameOf(Id) + " has been retired");
  if (Id == 0)
    Id = Issued;
  auto IsFinished = [&] { return Finished >= Id; };
  if (Milliseconds < 0)
    Progressed.wait(Lock, IsFinished);
  else if (!Progressed.wait_for(Lock, std::chrono::milliseconds(Milliseconds),
                                IsFinished))
    throw Refusal(GFX_TIMEOUT, nameOf(Id) + " has not finished");
  Lock.unlock();
  settle(Id);
  releaseLibraries();
  retire(Id);
}

void Queue::waitForTag(uint64_t Tag) {
  std::unique_lock Lock(Mutex);
  auto Found = Signals.find(Tag);
  if (InsideTask || Found == Signals.end())
    return;
  uint64_t Id = Found->second;
  Progressed.wait(Lock, [&] { return Finished >= Id; });
}

void Queue::drain() {
  if (InsideTask)
    return;
  std::unique_lock Lock(Mutex);
  uint64_t Id = Issued;
  Progressed.wait(Lock, [&] { return Finished >= Id; });
}

void Queue::finish() {
  if (isSettled())
    return;
  drain();
  std::unique_lock Lock(Mutex);
  uint64_t Id = Finished;
  Lock.unlock();
  settle(Id);
}

void Queue::beforeFork() {
  Settling.lock();
  Mutex.lock();
}

void Queue::afterForkInParent() {
  Mutex.unlock();
  Settling.unlock();
}

/// What other threads queued during the fork stays the parent's. The child has
/// no thread to join, and destroys nothing that one may have been changing.
void Queue::afterForkInChild() {
  for (std::unique_ptr<Thread> &Gone : Servers)
    std::ignore = Gone.release();
  Servers.clear();
  ServerStack = 0;
  Running = false;
  std::construct_at(&Submitted);
  std::construct_at(&Progressed);
  auto Lost = std::make_exception_ptr(Error("it runs in the parent process"));
  for (const Task &Left : Pending) {
    Task Failed = {Left.Id, {{}, {}, Left.Work.Tag}, {}, {}, Lost};
    record(Failed);
  }
  std::construct_at(&Pending);
  afterForkInParent();
}

} // namespace gfx
