// Finds the code with which a device can run a launch.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/support/Options.h"

namespace gfx {

/// Tries what is loaded, the embedded binary, the disk cache, gfx-jit and the
/// embedded SPIR-V, in that order. Throws an Error that says why none will do.
GpuCode findGpuCode(const Options &Settings, Loop &State, Frame &Launch,
                    Gpu &Where);

} // namespace gfx
