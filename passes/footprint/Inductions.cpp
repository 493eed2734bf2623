#include "passes/footprint/Inductions.h"
#include "passes/common/Compat.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace gfx {

Inductions::Inductions(Function &Clone)
    : Flow(Clone),
      Expander(compat::expander(Flow.SE, "trips", /*PreserveLCSSA=*/false)),
      Cleaner(Expander) {
  ScalarEvolution &SE = Flow.SE;
  auto Expand = [&](const SCEV *S, Loop &L) -> Value * {
    BasicBlock *Before = L.getLoopPredecessor();
    if (!Before || isa<SCEVCouldNotCompute>(S) || !SE.isLoopInvariant(S, &L) ||
        !Expander.isSafeToExpandAt(S, Before->getTerminator()))
      return nullptr;
    return Expander.expandCodeFor(S, S->getType(), Before->getTerminator());
  };

  SmallVector<Loop *, 4> Loops = Flow.LI.getLoopsInPreorder();
  for (Loop *L : Loops) {
    const SCEV *Most = SE.getSymbolicMaxBackedgeTakenCount(L);
    Counts[L] = {Expand(Most, *L), L->getExitingBlock() == L->getLoopLatch() &&
                                       Most == SE.getBackedgeTakenCount(L)};
  }
  // This comes second, to include the counters that expanding has added.
  for (Loop *L : Loops)
    for (PHINode &Phi : L->getHeader()->phis())
      if (SE.isSCEVable(Phi.getType()))
        if (auto *Evolution = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
            Evolution && Evolution->getLoop() == L && Evolution->isAffine())
          Steps[&Phi] = Expand(Evolution->getStepRecurrence(SE), *L);
}

} // namespace gfx
