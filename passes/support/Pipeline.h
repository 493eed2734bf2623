// Runs LLVM's passes on code that is ours.
//
// The host compiler's analysis managers would skip optnone functions, and its
// instrumentation would report on code that the user never sees.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Runs \p Passes, written as for 'opt -passes=', with no target in mind.
void runPipeline(llvm::Function &F, llvm::StringRef Passes);

} // namespace gfx
