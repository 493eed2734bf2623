// Finds array elements that two iterations are sure to share, which would make
// a parallel loop wrong.
//
//   cilk_for (i = 1; i < n; ++i)       one iteration reads what another writes
//     a[i] = a[i - 1] + x;
//
// What depends on a guard, on data or on a count that is not a constant is only
// possible, and is not reported. An unknown count is taken to be a few at
// least.
#pragma once

#include "passes/variables/Variables.h"

namespace gfx {

struct Dependence {
  /// Its cause is the write.
  Problem Why;
  /// Where the other iteration reads, unless it only writes too.
  Place Read;
};

/// \p C is as findVariables left it. \p Counts has each dimension's trip count,
/// if that is a constant.
std::optional<Dependence>
findCertainDependence(const Clone &C,
                      llvm::ArrayRef<std::optional<uint64_t>> Counts,
                      llvm::ArrayRef<Variable> Variables);

} // namespace gfx
