// The loops inside one iteration, in the shape that the count stage gives them:
//
//   header:  %index = phi [0, %preheader], [%next, %latch]
//            ...
//   latch:   %next = add %index, 1
//            br (icmp ne %next, %trips), %header, %exit
#pragma once

#include "jit/kernel/Kernel.h"
#include "passes/common/FunctionAnalyses.h"

namespace gfx {

struct InnerLoop {
  static std::optional<InnerLoop> match(llvm::Loop &L);

  llvm::Value *trips() const { return Test->getOperand(1); }
  std::optional<uint64_t> constantTrips() const;
  /// The header's other phis.
  llvm::SmallVector<llvm::PHINode *> carried() const;

  /// Whether the source says that its iterations are independent.
  bool isParallel() const;
  /// Whether the source lets the sums that it carries be reordered.
  bool mayReorder() const;

  llvm::Loop *L;
  llvm::PHINode *Index;
  llvm::ICmpInst *Test;
};

/// Whether LoopInfo has every cycle. It misses those that a goto enters midway.
bool isReducible(const ControlFlow &Flow);

/// The counted loops, each before those that it contains. There are none unless
/// the flow is reducible, since a loop could repeat with no loop around it.
llvm::SmallVector<InnerLoop> innerLoops(const ControlFlow &Flow);

/// How often \p Block runs in one iteration, guessing where it must.
double frequencyOf(const llvm::BasicBlock *Block, const ControlFlow &Flow);

} // namespace gfx
