// Finds the next loop of a perfect nest.
//
//   clone(i)                           clone(i, j)
//     gfx.for(inner, m, i, a)   ==>      inner(j, i, a)
//
// An inner loop that cannot become a dimension stays a loop of the iteration.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/clone/Invariants.h"

namespace gfx {

/// The inner loop that can become a dimension of \p C's space: the iteration
/// does nothing else, runs it as many times as every other iteration does, and
/// has nothing that the inner iterations share.
std::optional<ForCall> findPerfectlyNested(const Clone &C,
                                           const Invariants &Invariant);

/// Turns the remaining gfx.for calls of \p C into serial loops that are marked
/// parallel. Returns whether any of them asked to be offloaded.
bool expandInnerLoops(Clone &C);

} // namespace gfx
