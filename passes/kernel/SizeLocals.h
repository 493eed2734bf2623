// Gives a local array of variable length a length that the launch knows.
//
//   if (c) {                        float row[required(power of two >= n)];
//     float row[n];         ==>     if (c) {
//     ...                             ...
//
// Rounding keeps the number of versions of the kernel small.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Does nothing unless every such length in \p Clone is an invariant.
void sizeLocals(llvm::Function &Clone);

} // namespace gfx
