// Makes other front ends' loops count from zero.
//
//   loop:                                 header:
//     %i = phi [%a], [%i + 2]               %k = phi [0], [%k + 1]
//     %s = phi [0], [%t]                    br (%k < %count), %loop, %exit
//     %t = fadd %s, ...            ==>    loop:
//     br (%i + 2 < %b), %loop, %exit        %i = %a + 2 * %k
//                                           store (fadd (load %s), ...), %s
//
// Scalar evolution gives the count and the inductions. Any other value that
// crosses iterations or outlives the loop moves to memory, like a C variable.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Makes each marked loop of \p F a CountedLoop, if it can be counted.
void countLoops(llvm::Function &F);

} // namespace gfx
