// Gives debug information to the functions that we make.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Gives \p New a subprogram beside that of \p Origin, if that has one, and
/// returns a location in it for generated code.
llvm::DebugLoc describeFunction(llvm::Function &New,
                                const llvm::Function &Origin, unsigned Line);

/// Moves the locations and variables of code that \p F has taken from another
/// function into F's own subprogram.
void adoptDebugInfo(llvm::Function &F);

/// gcov counts no line of inlined code, so under --coverage this makes what has
/// been inlined into \p F look like its own.
void showLinesToGcov(llvm::Function &F);

/// Makes a debugger find the variable at \p Original at \p Copy as well, from
/// the end of \p Block.
void redeclareVariable(llvm::Value &Original, llvm::Value &Copy,
                       llvm::BasicBlock &Block);

} // namespace gfx
