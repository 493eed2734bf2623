// Gathers what a plan is drafted from: the accesses of a body, its loops and
// the order of its dimensions. It lasts until the body changes.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "jit/analysis/Linear.h"
#include "jit/analysis/Variance.h"

namespace gfx {

struct Survey {
  explicit Survey(Kernel &K);

  /// These are 0 if they are not known.
  uint64_t count(unsigned Dim) const { return K.Known.count(Dim).value_or(0); }
  uint64_t iterations() const { return K.iterations().value_or(0); }

  /// A plan with one thread and one iteration.
  Plan startPlan(PlanKind Kind) const;

  /// Whether iterations differ in how often some inner loop goes round.
  bool loopsDiverge() const;

  /// The inner loop that does most of the work.
  std::optional<InnerLoop> mainLoop() const;

  /// The dimension with which the fastest one spans a tile whose rows and
  /// columns each share loads in the main loop.
  std::optional<unsigned> secondDimension() const;

  /// The longest run along \p Index whose accesses all become vectors.
  Spacing alignedRun(llvm::Value *Index, bool MayLead) const;

  /// Whether a run would leave any access scalar, and so less contiguous.
  bool hasIrregularAccess() const;

  /// Whether an iteration's next trip loads what its neighbour loads now.
  bool isWindow(const InnerLoop &Loop) const;

  /// Whether neighbours store fields of records that are wider than a vector.
  bool storesRecords() const;

  Kernel &K;
  FunctionAnalyses Flow;
  Variance Varies;
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  std::vector<Access> Accesses;
  /// First the dimension along which neighbours are closest in memory, Fast.
  /// The others, and ties, keep the source's order, innermost first.
  llvm::SmallVector<unsigned, GFX_MAX_RANK> Order;
  unsigned Fast;
};

} // namespace gfx
