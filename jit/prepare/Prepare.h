// The first stages, which fit one iteration to its launch and its device. Each
// has a file of its own, which starts by saying what it does.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx {

llvm::Error checkGpuSupport(Kernel &K);
llvm::Error pinContractions(Kernel &K);
llvm::Error offsetPiece(Kernel &K);
llvm::Error applyFacts(Kernel &K);
llvm::Error fixLayout(Kernel &K, const Target &T);

/// Sets Kernel::TeamSize, once the facts are in the body.
llvm::Error sizeTeam(Kernel &K);
/// Makes a team's body an ordinary iteration, with loops over its threads.
llvm::Error serializeTeam(Kernel &K);

} // namespace gfx
