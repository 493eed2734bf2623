// Runs LLVM's own passes over a kernel.
#pragma once

#include "jit/kernel/Kernel.h"
#include "llvm/Target/TargetMachine.h"

namespace gfx {

/// Gives each inner loop metadata of its own, before LLVM's passes see the
/// body. When a marked loop folds away, they hand its mark to a loop that has
/// none.
void keepMarksApart(Kernel &K);

/// Runs a pipeline in the syntax of `opt -passes=`. Without \p Machine, the
/// passes assume nothing about the target.
llvm::Error runPasses(Kernel &K, llvm::StringRef Pipeline,
                      llvm::TargetMachine *Machine = nullptr);

/// Inlines all that Kernel::Entry calls, and so ends Kernel::Body.
llvm::Error inlineBody(Kernel &K);

} // namespace gfx
