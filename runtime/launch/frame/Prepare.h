// Makes the frame of a launch, by running the code that the compiler wrote to
// describe it, and matching each of its pointers to memory.
#pragma once

#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Code is null if the loop has no usable image. The image of Linked, if there
/// is one, takes its place. Throws Error if the loop overruns a clause.
Frame prepareFrame(const GfxRegion &Region, const Image *Code,
                   const LinkedKernel *Linked, const void *Captures,
                   uint64_t Count, const Clauses &Pragma, Registry &Ranges,
                   Scratch &Memory, Costs &Spent);

} // namespace gfx
