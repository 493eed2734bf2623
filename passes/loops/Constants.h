// Finds the values that are constant in code which has not been optimised yet.
//
// Loops are outlined before the host's optimiser has run, so a constant may
// still pass through variables and the branches of ?: on its way to a loop.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// What is stored in a local variable that is set once and only loaded.
llvm::Value *onlyValueOf(const llvm::LoadInst &Load);

/// The branch that decides the phi of a ?: expression, or null.
llvm::BranchInst *forkOf(const llvm::PHINode &Phi);

/// The trip count, if it is a constant, even in code that is not yet optimised.
std::optional<uint64_t> constantCount(const ForCall &Loop);

} // namespace gfx
