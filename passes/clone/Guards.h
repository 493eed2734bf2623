// Finds the comparisons that must have held for a block to run.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstrTypes.h"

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

/// Tells the values that are the same in all the iterations at hand.
using FixedTest = llvm::function_ref<bool(llvm::Value *)>;

/// Whether all of \p Group stand behind one test, such as 'i == 0', that only
/// one value of \p Index passes.
bool runInOneIteration(llvm::ArrayRef<llvm::Instruction *> Group,
                       llvm::Value *Index, FixedTest IsFixed,
                       const llvm::DominatorTree &DT);

} // namespace gfx
