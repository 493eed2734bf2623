// Finds which indices each value depends on, and so which values neighbouring
// iterations have in common.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Marks a local, an access or a call as the thread's, not an iteration's.
void markPerThread(llvm::Instruction &I);

/// For each value of a body, the dimensions along which it may differ, as bits.
/// It holds only where no branch that differs has been taken.
///
/// A load from the same address gives the same value: had another iteration
/// written it, that would be a race. Locals and effects differ along all.
class Variance {
public:
  Variance(llvm::Function &Body, unsigned Rank);

  unsigned of(const llvm::Value *V) const { return Dims.lookup(V); }
  bool variesAlong(const llvm::Value *V, unsigned Dim) const {
    return of(V) >> Dim & 1;
  }

private:
  llvm::DenseMap<const llvm::Value *, unsigned> Dims;
};

} // namespace gfx
