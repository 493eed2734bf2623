// Finds the values that are the same in every iteration, and computes them once
// ahead of the loop.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace gfx {

/// Finds the values of a clone that are pure functions of its captures, trip
/// counts, constants and placeholders. A phi qualifies if the branches that
/// choose its value do.
class Invariants {
  llvm::DominatorTree DT;
  llvm::DenseSet<const llvm::Value *> Known;

  bool computeFor(llvm::Instruction &I) const;

public:
  explicit Invariants(llvm::Function &F);

  bool contains(const llvm::Value *V) const;

  /// Records a new instruction that an Evaluator has made.
  void insert(const llvm::Value *V) { Known.insert(V); }

  /// Whether invariants alone decide if control goes from \p Top, which
  /// dominates \p Block, to Block.
  bool decideReaching(llvm::BasicBlock &Block, llvm::BasicBlock &Top) const;

  const llvm::DominatorTree &dominators() const { return DT; }
};

/// Computes invariants ahead of the loop, without branches or traps. Equal
/// expressions give the very same Value.
class Evaluator {
  Invariants &Invariant;
  llvm::IRBuilderBase &B;
  llvm::ArrayRef<llvm::Value *> Arguments;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Values;
  llvm::DenseMap<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>,
                 llvm::Value *>
      Conditions;

  llvm::Value *copy(llvm::Instruction &I);
  llvm::Value *choose(llvm::PHINode &Phi);
  llvm::Value *takes(llvm::BasicBlock &From, llvm::BasicBlock &To,
                     llvm::BasicBlock &Top);
  llvm::Value *share(llvm::Value *New);

public:
  /// Emits at \p B. In another function, \p Arguments stand for the clone's.
  Evaluator(Invariants &Invariant, llvm::IRBuilderBase &B,
            llvm::ArrayRef<llvm::Value *> Arguments = {})
      : Invariant(Invariant), B(B), Arguments(Arguments) {}

  llvm::Value *get(llvm::Value *V);

  /// The condition that Invariants::decideReaching has found to exist.
  llvm::Value *reaches(llvm::BasicBlock &Block, llvm::BasicBlock &Top);
};

} // namespace gfx
