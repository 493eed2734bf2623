// The child of a fork has no driver. It lacks a driver's memory, or would share
// that with its parent, so it gets a copy at the same addresses.
//
// The copy is put in place by our pthread_atfork handler. Until then the child
// cannot use those blocks, so it must not be on a stack from the heap, and nor
// may the handler of a library that was initialised before ours use them.
#include "runtime/heap/Heap.h"
#include "runtime/report/Report.h"

#include <cstring>
#include <sys/mman.h>

namespace gfx {

void SharedHeap::beforeFork() {
  Pages.Mutex.lock();
  FromSystem.Small.Mutex.lock();
  FromDriver.Small.Mutex.lock();
  Mutex.lock();
  Forker = pthread_self();
  ForOtherHandlers.emplace();
  // In a child it is all ordinary memory already.
  if (!Owner)
    return;
  SpanSet Used;
  for (const Run &Each : FromDriver.Runs.runs())
    Used.add(Each.Bytes);
  for (Span Bytes : Used) {
    void *Copy = mmap(nullptr, sizeOf(Bytes), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Copy != MAP_FAILED)
      std::memcpy(Copy, pointerTo(Bytes.Begin), sizeOf(Bytes));
    Snapshots.push_back({Bytes, Copy});
  }
}

void SharedHeap::unlockAll() {
  Snapshots.clear();
  ForOtherHandlers.reset();
  Forker = {};
  Mutex.unlock();
  FromDriver.Small.Mutex.unlock();
  FromSystem.Small.Mutex.unlock();
  Pages.Mutex.unlock();
}

void SharedHeap::afterForkInParent() {
  for (auto [Bytes, Copy] : Snapshots)
    if (Copy != MAP_FAILED)
      munmap(Copy, sizeOf(Bytes));
  unlockAll();
}

void SharedHeap::afterForkInChild() {
  for (auto [Bytes, Copy] : Snapshots)
    if (Copy == MAP_FAILED || mremap(Copy, sizeOf(Bytes), sizeOf(Bytes),
                                     MREMAP_MAYMOVE | MREMAP_FIXED,
                                     pointerTo(Bytes.Begin)) == MAP_FAILED)
      stop("", "there is no memory for the child's copy of the shared heap; "
               "GFX_SHARED_HEAP=0 avoids that copy");
  std::construct_at(&InDriver);
  if (Now == State::Open)
    Now = State::Refused;
  Owner = nullptr;
  unlockAll();
}

} // namespace gfx
