// Gives a value that a loop loads the name that the user has for it, for
// messages and clauses.
//
// A pointer's name is an expression that a clause may hold: "grid->cells", or
// "rows[k]". Where the source does not tell a part, "..." stands for it.
#pragma once

#include "llvm/IR/Instructions.h"

namespace gfx {

/// Gives \p Peek the name of what \p Load reads, unless it has a name.
void namePeek(llvm::CallInst &Peek, llvm::LoadInst &Load);

/// Whether \p Pointer bears the name of a library's container, which holds it.
bool isInContainer(const llvm::Value *Pointer);

} // namespace gfx
