// Loops and their evolution in one function.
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
struct FunctionAnalyses {
  llvm::DominatorTree DT;
  llvm::PostDominatorTree PDT;
  llvm::LoopInfo LI;
  llvm::AssumptionCache AC;
  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo TLI;
  llvm::ScalarEvolution SE;

  explicit FunctionAnalyses(llvm::Function &F)
      : DT(F), PDT(F), LI(DT), AC(F),
        Library(llvm::Triple(F.getParent()->getTargetTriple())), TLI(Library),
        SE(F, TLI, AC, DT, LI) {}

  /// Whether every call of the function reaches \p I.
  bool alwaysRuns(const llvm::Instruction &I) const {
    return PDT.dominates(I.getParent(), DT.getRoot());
  }
};

} // namespace gfx
