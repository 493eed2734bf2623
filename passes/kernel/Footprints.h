//===- Footprints.h - The bytes that a loop touches through a pointer -----===//

#ifndef GFX_PASSES_KERNEL_FOOTPRINTS_H
#define GFX_PASSES_KERNEL_FOOTPRINTS_H

#include "passes/kernel/Parameters.h"
#include "passes/launch/Prepare.h"

namespace gfx {

ArgFields findFootprint(const Clone &C, const Parameter &P,
                        Evaluator &Evaluate);

} // namespace gfx

#endif
