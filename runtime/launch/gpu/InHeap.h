// Finds the arrays of a launch that its device can use where they are.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// Sets Footprint::InHeap, and lists those parts. A block that is to be copied
/// is a less certain extent, so the launch may afterwards have a loose span, an
/// unknown one or a conflict. Returns whether any footprint has changed so.
bool findHeapParts(SharedHeap &Heap, Frame &Launch, Placement &Place,
                   Gpu &Where);

/// For a pointer into that chunk, or near it.
Argument argumentIn(const Chunk &Home, uint64_t Pointer);

} // namespace gfx
