// Keeps device addresses out of a kernel's results.
//
// The host value of each pointer that needs one becomes a placeholder.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

void useHostAddresses(llvm::Function &Clone);

/// Turns the constant expressions in \p Clone that involve a global into
/// instructions, so that the global can be replaced.
void exposeGlobals(llvm::Function &Clone);

} // namespace gfx
