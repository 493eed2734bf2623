// Turns loads that never change into parameters.
//
//   %data = load ptr, ptr %this          %data = call ptr @gfx.peek(%this)
//   store 0, (gep %data, %i)       ==>   store 0, (gep %data, %i)
//
// LICM must prove that no store changes the location. We know more: if another
// iteration did, the program would have a race. That leaves the stores that
// come earlier in the same iteration, which the runtime checks by address.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Also leaves each invariant address as one Value, in the entry block, and
/// turns a load from a choice of addresses into a choice of loads.
void hoistInvariantLoads(llvm::Function &Clone);

} // namespace gfx
