// Estimates how much work one iteration is.
#pragma once

#include "passes/kernel/Prepare.h"

namespace gfx {

/// Emits a rough count of the instructions in one iteration of \p Clone. The
/// runtime decides by it whether threads or a compile will pay.
void estimateCost(llvm::Function &Clone, PrepareBuilder &Prepare);

} // namespace gfx
