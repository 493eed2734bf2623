// The path of a launch: choose a device, try it, and fall back to the CPU.
//
// The log gives a launch's device, where its code came from, the bytes that
// went up and down, and the options of gfx-jit that say what the code assumes.
// Beside the origins of a Variant, "static" is the host version and "openmp" is
// the program's own loop.
#pragma once

#include "runtime/launch/Runtime.h"

namespace gfx {

class Hold;

/// Runs a region now, on this thread. Its data may stay on the device in Held.
/// A fatal error stops the program.
void launch(Runtime &Shared, const GfxRegion &Region,
            std::span<const GfxClause> List, const void *Captures,
            uint64_t Count, Hold *Held = nullptr);

} // namespace gfx
