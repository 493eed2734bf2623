//===- Guards.h - The conditions under which code runs --------------------===//

#ifndef GFX_PASSES_KERNEL_GUARDS_H
#define GFX_PASSES_KERNEL_GUARDS_H

#include "passes/kernel/Clone.h"
#include "passes/kernel/Invariants.h"
#include "llvm/Analysis/LoopInfo.h"

namespace gfx {

/// A comparison that is known to hold.
struct Guard {
  llvm::CmpInst::Predicate Predicate;
  llvm::Value *Left;
  llvm::Value *Right;
};

struct Guards {
  llvm::SmallVector<Guard> Known;
  /// Conditions that are no such comparison, with their outcomes.
  llvm::SmallVector<std::pair<llvm::Value *, bool>> Others;

  /// What holds when \p From branches to \p To.
  static Guards onEdge(llvm::BasicBlock &From, llvm::BasicBlock &To);
  /// The same, and what holds on the only way to From, within its loop.
  static Guards into(llvm::BasicBlock &From, llvm::BasicBlock &To,
                     const llvm::LoopInfo &Loops);

  /// The integer comparisons that hold whenever \p Block runs.
  static Guards of(llvm::BasicBlock &Block, const llvm::DominatorTree &DT);

  /// Adds what follows from \p Condition having the value \p Outcome.
  void assume(llvm::Value *Condition, bool Outcome);
};

/// Whether \p Block is behind a test such as 'i == 0' for every dimension.
bool runsInOneIteration(llvm::BasicBlock &Block, const Clone &C,
                        const Invariants &Invariant);

} // namespace gfx

#endif
