// Estimates of work and memory traffic, by which plans are chosen. They need
// not be right for the code to be.
#pragma once

#include "jit/analysis/InnerLoop.h"

namespace gfx {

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
