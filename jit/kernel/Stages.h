// The stages that targets are put together from. Each has a file of its own,
// which starts by saying what it does.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx {

// On one iteration, Kernel::Body.
llvm::Error checkGpuSupport(Kernel &K);
llvm::Error offsetPiece(Kernel &K);
llvm::Error applyFacts(Kernel &K);
llvm::Error fixLayout(Kernel &K, const Target &T);

// The policy. It reshapes inner loops, and then fills in Kernel::Map.
llvm::Error reshapeForGpu(Kernel &K, const GpuTarget &Gpu);
llvm::Error chooseGpuMapping(Kernel &K, const GpuTarget &Gpu);
llvm::Error chooseHostMapping(Kernel &K);

/// Replaces Kernel::Body with all that one thread of a GPU does. It takes the
/// counts in place of the indices, and a reduction's partials.
llvm::Error buildGrid(Kernel &K, const GpuTarget &Gpu);

// These create Kernel::Entry.
llvm::Error buildGpuEntry(Kernel &K, const GpuTarget &Gpu);
llvm::Error buildHostLoops(Kernel &K);

// On the whole kernel, Kernel::Entry.
llvm::Error inlineBody(Kernel &K);
llvm::Error expandWideOperations(Kernel &K);
llvm::Error lowerAtomics(Kernel &K, const GpuTarget &Gpu);
llvm::Error lowerMath(Kernel &K, const GpuTarget &Gpu);

/// Gives each inner loop metadata of its own, before LLVM's passes see the
/// body. When a marked loop folds away, they hand its mark to a loop that has
/// none.
void keepMarksApart(Kernel &K);

/// Runs a pipeline in the syntax of `opt -passes=`. Without \p Machine, the
/// passes assume nothing about the target.
llvm::Error runPasses(Kernel &K, llvm::StringRef Pipeline,
                      llvm::TargetMachine *Machine = nullptr);

} // namespace gfx
