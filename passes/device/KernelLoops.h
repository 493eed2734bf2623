// Finds the device's version of a kernel's loop.
//
// The host runs what surrounds the loops of a kernel function. If that is the
// same in both versions, the device's loop can start from the host's values.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// Inserts before \p Loop the loop that \p Device has in its place. The caller
/// erases it. If there is none, \p Difference is where the two functions part.
std::optional<ForCall> insertDeviceLoop(const ForCall &Loop,
                                        llvm::Function &Device,
                                        Place &Difference);

} // namespace gfx
