// Tells the program's allocations from those of the C library, the drivers and
// MPI, whose memory must never move to a device.
#pragma once

#include <cstdint>

namespace gfx {

/// From now on, serves the object that has this code. The first call also takes
/// in all other libraries that are loaded, except those named above.
void admitCallers(const void *Code);

/// Whether an allocation that returns to this address gets a block of the heap.
bool isServed(const void *Caller);

/// Whether this thread may call a driver now: it is in none already, nor in the
/// loader or in another part of the runtime. This walks its stack.
bool mayCallDriver();

/// While one lives, its thread's allocations are the C library's.
class OutsideHeap {
public:
  OutsideHeap();
  OutsideHeap(const OutsideHeap &) = delete;
  OutsideHeap &operator=(const OutsideHeap &) = delete;
  ~OutsideHeap();
};

} // namespace gfx
