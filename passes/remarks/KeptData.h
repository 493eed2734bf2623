// Guesses whether a file makes data resident or shared. Such data has an extent
// at launch, so a pointer without one need not be worth a warning.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// The markers of \p M must still be there.
bool mayKeepData(llvm::Module &M);

} // namespace gfx
