// Builds the host's version of a parallel region that has barriers, in which
// one thread of the CPU runs all the threads of a team.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// A copy of \p Thread, an iteration, that takes the number of threads in place
/// of its index and runs them all.
llvm::Function &buildSerialTeam(llvm::Function &Thread);

} // namespace gfx
