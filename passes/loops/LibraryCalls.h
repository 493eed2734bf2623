// Serves the C++ parallel algorithms, whose loops are in our own headers.
//
// Each call of the program's gets a copy of the functions that lead to those
// loops, at the call's own place in the source. Its __gfx_offloads marker then
// says whether a device can run them all.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// Makes the copies, in unoptimised code.
void separateLibraryCalls(llvm::Module &M);

/// The number of the call that \p F is a copy for, if it is one.
std::optional<unsigned> libraryCallOf(const llvm::Function &F);

/// A variable's name in such a copy, without the parts that are our headers'.
std::string withoutLibraryNames(llvm::StringRef Name);

/// Replaces each __gfx_offloads. \p Obstacle says why a call cannot be
/// offloaded, or is empty.
void answerLibraryCalls(llvm::Module &M,
                        llvm::function_ref<std::string(unsigned)> Obstacle);

} // namespace gfx
