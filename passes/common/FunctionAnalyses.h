// Builds LLVM's analyses of one function, without a pass manager.
#pragma once

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace gfx {

/// Valid until the function's blocks change.
struct ControlFlow {
  explicit ControlFlow(llvm::Function &F) : DT(F), PDT(F), LI(DT) {}

  /// Whether every call of the function reaches \p Block.
  bool alwaysRuns(const llvm::BasicBlock *Block) const {
    return PDT.dominates(Block, DT.getRoot());
  }

  llvm::DominatorTree DT;
  llvm::PostDominatorTree PDT;
  llvm::LoopInfo LI;
};

/// The same, with scalar evolution.
struct FunctionAnalyses : ControlFlow {
  explicit FunctionAnalyses(llvm::Function &F)
      : ControlFlow(F), AC(F),
        Library(llvm::Triple(F.getParent()->getTargetTriple())), TLI(Library),
        SE(F, TLI, AC, DT, LI) {}

  llvm::AssumptionCache AC;
  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo TLI;
  llvm::ScalarEvolution SE;
};

} // namespace gfx
