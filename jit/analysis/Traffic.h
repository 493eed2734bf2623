// Estimates of work and memory traffic, by which plans are chosen. They need
// not be right for the code to be.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "llvm/IR/Operator.h"

namespace gfx {

/// How far values move when one index moves by one.
class Strides {
public:
  explicit Strides(const llvm::Value &Index) { Known[&Index] = 1; }

  /// It is very large where it is not known.
  double of(const llvm::Value *V, unsigned Depth = 0);

private:
  double compute(const llvm::Instruction &I, unsigned Depth);
  double ofAddress(const llvm::GEPOperator &Address,
                   const llvm::DataLayout &Layout, unsigned Depth);

  llvm::DenseMap<const llvm::Value *, double> Known;
};

/// The bytes that \p Blocks newly touch when \p Index, of a dimension or of an
/// inner loop, moves by one. The less, the better it suits adjacent threads.
double trafficAlong(const llvm::Value &Index,
                    llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                    const ControlFlow &Flow);

/// The share of their loads that \p Run neighbours along a dimension save by
/// running in one thread.
double loadsSavedAlong(const Kernel &K, unsigned Dim, unsigned Run,
                       const ControlFlow &Flow);

/// Instructions as they stand in the code, and as they run in one iteration.
double sizeOf(llvm::ArrayRef<llvm::BasicBlock *> Blocks);
double workOf(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
              const ControlFlow &Flow);

inline llvm::SmallVector<llvm::BasicBlock *> blocksOf(llvm::Function &F) {
  return llvm::to_vector(llvm::make_pointer_range(F));
}

} // namespace gfx
