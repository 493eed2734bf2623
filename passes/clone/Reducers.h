// Lets a loop's analysis see the updates of a cilk::reducer.
//
//   if (__gfx_is_reduced(&value))
//     value += x;                     ==>     value += x;
//   else
//     atomically, value += x;
//
// A plain update of a fixed address becomes a reduction, or else makes the loop
// serial. Any other update stays atomic, as do those that no loop has inlined.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// \p F is an iteration. Returns whether it has changed.
bool exposeReducers(llvm::Function &F);

} // namespace gfx
