// Proves that the iterations of a loop's first dimension keep to their own
// bytes of each array that it writes. The proof is a condition in Prepare,
// since strides and counts are known only at the launch.
//
//   a[i * n + j]     the rest of the offset stays within one stride of i
//   a[j * n + i]     the same modulo n, and all the strides of i fit in n
//
// The runtime compares the spans of different pointers.
#pragma once

#include "passes/footprint/Domain.h"

namespace gfx {

class Independence {
public:
  /// \p First is the range of the first index.
  Independence(Arithmetic &B, Range First) : B(B), First(First) {}

  struct Reach {
    /// The access's offset, in the atoms of its domain.
    const Domain *Where;
    Form Offset, Size;
    /// An i1: whether it may touch a byte that the loop writes.
    llvm::Value *Counts;
  };

  /// An i1: whether no two iterations share a byte among \p All, which must be
  /// bounded.
  llvm::Value *prove(llvm::ArrayRef<Reach> All);

private:
  llvm::Value *magnitude(llvm::Value *V) { return B.max(V, B.CreateNeg(V)); }
  llvm::Value *findPeriod(llvm::ArrayRef<Reach> All, llvm::Value *Stride);

  Arithmetic &B;
  Range First;
};

} // namespace gfx
