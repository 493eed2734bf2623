// Lets LLVM treat a kernel's <math.h> calls as plain arithmetic.
//
//   %m = frexp(%x, %p)   ==>   %m = frexp(%x, %local) memory(argmem: write)
//                              store (load %local), %p
#pragma once

#include "llvm/IR/InstrTypes.h"

namespace gfx {

/// Frees the math calls in \p F of errno. Results that they return through a
/// pointer go to a local variable first, and then on by a plain store.
void declareMathPure(llvm::Function &F);

} // namespace gfx
