// Rewrites single instructions for all the lanes of a vector.
#pragma once

#include "jit/host/Lanes.h"

namespace gfx {

/// Each value of the old body lives in a local of the new one, so the order of
/// blocks is free. Values that the lanes have in common stay scalar.
class Widener {
public:
  /// \p B stands in the new function, whose last argument counts the lanes.
  Widener(const Kernel &K, const LaneDivergence &Paths, unsigned Lanes,
          llvm::IRBuilder<> &B);

  /// \p Mask has the lanes that run \p I, and at least one does.
  void widen(llvm::Instruction &I, llvm::Value *Mask);

  llvm::Value *get(llvm::Value *Old);
  llvm::Value *vector(llvm::Value *Old);
  void set(llvm::Value *Old, llvm::Value *New);

  /// The lanes that have an iteration.
  llvm::Value *present() const { return Present; }

private:
  llvm::Type *typeOf(llvm::Value *Old) const;
  llvm::AllocaInst *home(llvm::Value *Old);
  llvm::Value *laneNumbers(llvm::Type *Ty);
  llvm::Value *firstAddress(const Access &A, llvm::Value *Mask);
  llvm::Value *loadEach(const Access &A, llvm::Value *First);
  llvm::Value *widenAccess(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *widenCall(llvm::CallInst &Call, llvm::Value *Mask);
  llvm::Value *widenOperation(llvm::Instruction &I, llvm::Value *Mask);

  const Kernel &K;
  const LaneDivergence &Paths;
  unsigned Lanes;
  llvm::IRBuilder<> &B;
  llvm::Function &To;
  llvm::Value *Count, *Present;
  llvm::DenseMap<llvm::Value *, llvm::AllocaInst *> Homes;
};

} // namespace gfx
