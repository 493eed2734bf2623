// The last step of a private table or bin, on the CPU and on a GPU alike.
#pragma once

#include "jit/kernel/Builder.h"

namespace gfx {

/// Adds \p Total to element \p Bin of the array at \p Target, atomically. A bin
/// that nothing went to may lie outside the array, so it is skipped.
inline void addBin(const Bins &Array, llvm::Value *Total, llvm::Value *Target,
                   llvm::Value *Bin, llvm::IRBuilder<> &B) {
  const Reduction &Kind = Array.Kind;
  llvm::Value *Used =
      B.CreateICmpNE(toBits(B, Total, B.getInt64Ty()),
                     toBits(B, Kind.identity(), B.getInt64Ty()));
  emitIf(B, Used, [&] {
    B.CreateAtomicRMW(Array.Operation, B.CreateGEP(Kind.Element, Target, Bin),
                      Total, llvm::MaybeAlign(),
                      llvm::AtomicOrdering::Monotonic);
  });
}

} // namespace gfx
