// Finds the memory that a loop's iterations have in common.
//
//   cilk_for (r = 0; r < rows; ++r)       every j updates one row[r].sum, so j
//     cilk_for (j = 0; j < n; ++j)        cannot be a dimension of the space,
//       row[r].sum += a[r][j];            nor promise independent memory
//
// Variables.h deals with what all the iterations of the space share.
#pragma once

#include "passes/clone/Guards.h"
#include "passes/variables/Updates.h"

namespace gfx {

enum class FixedChoices { None, Some, All };

/// How many of the addresses among which \p Pointer chooses are fixed, as both
/// are in c ? &x : &y.
FixedChoices findFixedChoices(llvm::Value *Pointer, FixedTest IsFixed);

/// Whether what the loads among \p Flag read can decide nothing but whether
/// its stores happen.
bool guardsOnlyItself(const ScalarAccesses &Flag);

/// Whether the iterations of the outermost parallel loop in \p Clone work
/// together on something that belongs to the iteration around them.
bool sharesOuterState(llvm::Function &Clone);

/// Marks as simd the parallel loops of \p Clone whose iterations write the same
/// memory. Their reductions may still be reordered.
void demoteSharingLoops(llvm::Function &Clone);

} // namespace gfx
