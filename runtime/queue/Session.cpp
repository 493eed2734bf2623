// A share is a lasting claim in the registry. Its bytes belong to the host,
// except that those a queued loop touches stay on the device until a wait.
#include "runtime/queue/Session.h"

#include "runtime/device/DriverUse.h"
#include "runtime/support/Library.h"
#include "runtime/support/Override.h"

namespace gfx {
namespace {

void refuseInsideTask() {
  if (InsideTask)
    throw Refusal(GFX_CALLED_FROM_KERNEL,
                  "a queued kernel cannot wait, or change what is shared");
}

} // namespace

/// A pointer to the end of a share counts, since it may be a limit.
bool Session::isShared(uint64_t Address) const {
  for (auto At = std::make_reverse_iterator(Shares.upper_bound(Address));
       At != Shares.rend() && Address - At->first <= Largest; ++At)
    if (Address <= At->second.Bytes.End)
      return true;
  return false;
}

uint64_t Session::enqueue(const GfxKernelFunction &Function,
                          std::span<const Actual> Actuals) {
  std::shared_ptr<void> Library = keepLoaded(&Function);
  // Under one lock, so that no unshare falls between the check and the task.
  std::unique_lock Lock(Mutex);
  auto Call = std::make_shared<BoundCall>(
      Function, Actuals, [&](uint64_t Address) { return isShared(Address); });
  bool OnlyLoops = Function.Flags & GFX_KERNEL_ONLY_LOOPS;
  auto Run = [Call, OnlyLoops, this](QueuedCall &This) {
    // Code outside the loops runs on the host, and needs the current data.
    if (!OnlyLoops)
      Tasks.finish();
    This.KeepsData = OnlyLoops;
    Override Running(CurrentCall, &This);
    Call->run();
  };
  return Tasks.submit({std::move(Run), Library, std::nullopt}, std::move(Lock));
}

void Session::wait(uint64_t Id, int Milliseconds) {
  refuseInsideTask();
  Tasks.wait(Id, Milliseconds);
}

void Session::add(Share New) {
  std::lock_guard OneAtATime(Changing);
  std::unique_lock Lock(Mutex);
  if (Shares.contains(New.Bytes.Begin))
    throw Refusal(GFX_ALREADY_SHARED, "the pointer is already shared");
  Lock.unlock();
  Costs Uncounted;
  Shared.Ranges.claim({New.Bytes, New.Bytes.Begin, true, true}, Uncounted);
  Lock.lock();
  Shares[New.Bytes.Begin] = New;
  Largest = std::max(Largest, sizeOf(New.Bytes));
}

Span Session::remove(uint64_t Start, bool Svm) {
  refuseInsideTask();
  std::lock_guard OneAtATime(Changing);
  std::unique_lock Lock(Mutex);
  auto Found = Shares.find(Start);
  if (Found == Shares.end() || Found->second.Svm != Svm)
    throw Refusal(GFX_NOT_SHARED,
                  Svm ? "the pointer is not a live block of _GFX_svm_alloc"
                      : "no share starts at the pointer");
  Span Bytes = Found->second.Bytes;
  Shares.erase(Found);
  Lock.unlock();
  Tasks.finish();
  Shared.Ranges.unshare(Bytes);
  return Bytes;
}

void Session::share(const void *Start, size_t Size) {
  refuseInsideTask();
  uint64_t Begin = addressOf(Start);
  if (!Start || Begin > INT64_MAX || Size > INT64_MAX - Begin)
    throw Refusal(GFX_INVALID_VALUE,
                  "the range is null or beyond the address space");
  add({{Begin, Begin + Size}, false});
}

void Session::unshare(const void *Start) { remove(addressOf(Start), false); }

void *Session::allocateSvm(size_t Size) {
  refuseInsideTask();
  Size = std::max<size_t>(Size, 1);
  DriverUse InDriver;
  void *Start = Shared.Svm.allocateBlock(Size, Shared.Devices.findDefault());
  Span Bytes = spanOf(Start, Size);
  try {
    add({Bytes, true});
  } catch (const Refusal &) {
    Shared.Svm.freeBlock(Bytes);
    throw;
  }
  return Start;
}

void Session::freeSvm(void *Start) {
  if (Start)
    Shared.Svm.freeBlock(remove(addressOf(Start), true));
}

void Session::beforeFork() {
  Mutex.lock();
  Tasks.beforeFork();
  Shared.beforeFork();
}

void Session::afterForkInParent() {
  Shared.afterForkInParent();
  Tasks.afterForkInParent();
  Mutex.unlock();
}

void Session::afterForkInChild() {
  Shared.afterForkInChild();
  Tasks.afterForkInChild();
  std::construct_at(&Changing);
  Mutex.unlock();
}

} // namespace gfx
