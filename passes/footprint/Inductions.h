// Finds the counters of a clone's inner loops, and how often those loops go
// round.
#pragma once

#include "passes/common/FunctionAnalyses.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace gfx {

/// Has scalar evolution spell out each inner loop's steps and trip count as
/// instructions, which last as long as this object does.
class Inductions {
public:
  explicit Inductions(llvm::Function &Clone);

  struct Repeats {
    /// The most back edges that the loop takes, or null.
    llvm::Value *Most = nullptr;
    /// Whether it always takes that many.
    bool IsExact = false;
  };
  Repeats repeatsOf(const llvm::Loop *L) const { return Counts.lookup(L); }

  /// What each trip adds to \p Phi, or null.
  llvm::Value *stepOf(const llvm::PHINode *Phi) const {
    return Steps.lookup(Phi);
  }

  FunctionAnalyses Flow;

private:
  llvm::SCEVExpander Expander;
  llvm::SCEVExpanderCleaner Cleaner;
  llvm::DenseMap<const llvm::Loop *, Repeats> Counts;
  llvm::DenseMap<const llvm::PHINode *, llvm::Value *> Steps;
};

} // namespace gfx
