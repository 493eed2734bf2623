// Has the code between a team's parallel regions take effect once.
//
// Every thread repeats its arithmetic, loads and branches, so all of them reach
// the next region with the same values. Only the first thread has its effects.
#pragma once

#include "passes/clone/Clone.h"

namespace gfx {

/// Guards the effects outside \p Regions, and adds the joins that keep them,
/// the loads and the regions in their order. \p C must have no invoke.
void orderSerialCode(Clone &C, llvm::ArrayRef<ForCall> Regions);

} // namespace gfx
