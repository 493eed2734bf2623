// Finds the arrays of a launch that its device can use where they are.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// Sets Footprint::InHeap, and lists those parts.
void findHeapParts(const SharedHeap &Heap, Frame &Launch, Placement &Place,
                   const Gpu &Where);

/// For a pointer into that chunk, or near it.
Argument argumentIn(const Chunk &Home, uint64_t Pointer);

} // namespace gfx
