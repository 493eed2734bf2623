// Makes inner loops count from zero, with every other induction a function of
// that index.
//
//   %at = phi [%row, ..], [%at + 2, ..]        %index = phi [0], [%index + 1]
//   br (%at + 2 < %end), ...              =>   %at = %row + 2 * %index
//                                              br (%index + 1 != %trips), ...
#include "jit/kernel/Optimize.h"
#include "jit/transforms/Transforms.h"
#include "passes/common/Compat.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace gfx {
namespace {

class LoopCounter {
public:
  LoopCounter(Loop &L, ScalarEvolution &SE)
      : L(L), SE(SE), Expander(compat::expander(SE, "count")),
        B(L.getHeader()->getContext()) {}

  void run() {
    if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() ||
        !isa<BranchInst>(L.getLoopLatch()->getTerminator()))
      return;
    Value *Trips = expandTrips();
    if (!Trips)
      return;
    SmallVector<std::pair<PHINode *, Value *>> Inductions;
    for (PHINode &Phi : L.getHeader()->phis())
      if (Value *Step = expandStep(Phi))
        Inductions.emplace_back(&Phi, Step);
    SE.forgetTopmostLoop(&L);
    Expander.clear();

    PHINode *Index = addIndex(Trips);
    B.SetInsertPoint(L.getHeader()->getFirstInsertionPt());
    for (auto [Phi, Step] : Inductions) {
      Value *Start = Phi->getIncomingValueForBlock(L.getLoopPreheader());
      Value *Moved =
          B.CreateMul(B.CreateZExtOrTrunc(Index, Step->getType()), Step);
      replace(Phi, Start->getType()->isPointerTy()
                       ? B.CreatePtrAdd(Start, Moved)
                       : B.CreateAdd(Start, Moved));
    }
  }

private:
  Value *expand(const SCEV *S) {
    Instruction *Ahead = L.getLoopPreheader()->getTerminator();
    return SE.isLoopInvariant(S, &L) && Expander.isSafeToExpandAt(S, Ahead)
               ? Expander.expandCodeFor(S, S->getType(), Ahead)
               : nullptr;
  }

  Value *expandTrips() {
    const SCEV *Taken = SE.getBackedgeTakenCount(&L);
    if (isa<SCEVCouldNotCompute>(Taken) ||
        SE.getTypeSizeInBits(Taken->getType()) > 64)
      return nullptr;
    auto *Most =
        dyn_cast<SCEVConstant>(SE.getConstantMaxBackedgeTakenCount(&L));
    Type *Ty = B.getIntNTy(Most && Most->getAPInt().ult(UINT32_MAX) ? 32 : 64);
    return expand(
        SE.getAddExpr(SE.getTruncateOrZeroExtend(Taken, Ty), SE.getOne(Ty)));
  }

  Value *expandStep(PHINode &Phi) {
    if (!SE.isSCEVable(Phi.getType()))
      return nullptr;
    auto *Steps = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
    return Steps && Steps->getLoop() == &L
               ? expand(Steps->getStepRecurrence(SE))
               : nullptr;
  }

  PHINode *addIndex(Value *Trips) {
    Type *Ty = Trips->getType();
    B.SetInsertPoint(L.getHeader()->begin());
    PHINode *Index = B.CreatePHI(Ty, 2, "index");
    auto *Branch = cast<BranchInst>(L.getLoopLatch()->getTerminator());
    B.SetInsertPoint(Branch);
    Value *Next = B.CreateNUWAdd(Index, ConstantInt::get(Ty, 1));
    Index->addIncoming(ConstantInt::get(Ty, 0), L.getLoopPreheader());
    Index->addIncoming(Next, L.getLoopLatch());
    Branch->setCondition(B.CreateICmpNE(Next, Trips));
    if (Branch->getSuccessor(0) != L.getHeader())
      Branch->swapSuccessors();
    return Index;
  }

  Loop &L;
  ScalarEvolution &SE;
  SCEVExpander Expander;
  IRBuilder<> B;
};

} // namespace

Error countLoops(Kernel &K) {
  if (Error Failure = runPasses(
          K, "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
             "simplifycfg,loop-mssa(loop-rotate,licm),loop-simplify,lcssa)"))
    return Failure;
  FunctionAnalyses Flow(*K.Body);
  // Inner loops first, while the outer inductions still show their ranges.
  SmallVector<Loop *, 4> Loops = Flow.LI.getLoopsInPreorder();
  for (Loop *L : reverse(Loops))
    LoopCounter(*L, Flow.SE).run();
  return runPasses(K, "function(instsimplify,adce,loop-simplify,lcssa)");
}

void unrollLoop(Loop &L, unsigned Times, FunctionAnalyses &Flow,
                bool WithRemainder) {
  Function &F = *L.getHeader()->getParent();
  TargetTransformInfo Costs(F.getDataLayout());
  OptimizationRemarkEmitter Remarks(&F);
  UnrollLoopOptions Options = {};
  Options.Count = Times;
  Options.Force = !WithRemainder;
  Options.Runtime = Options.AllowExpensiveTripCount = WithRemainder;
  formLCSSARecursively(*L.getOutermostLoop(), Flow.DT, &Flow.LI, &Flow.SE);
  UnrollLoop(&L, Options, &Flow.LI, &Flow.SE, &Flow.DT, &Flow.AC, &Costs,
             &Remarks,
             /*PreserveLCSSA=*/true);
}

void unrollConvergentLoops(Function &F) {
  FunctionAnalyses Flow(F);
  auto Meets = [](BasicBlock *Block) {
    return any_of(*Block, [](Instruction &I) {
      return isa<CallInst>(I) && cast<CallInst>(I).isConvergent();
    });
  };
  SmallVector<Loop *, 4> Loops = Flow.LI.getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    int Times = getIntLoopAttribute(L, "llvm.loop.unroll.count");
    if (Times < 2 || none_of(L->blocks(), Meets))
      continue;
    simplifyLoop(L, &Flow.DT, &Flow.LI, &Flow.SE, &Flow.AC, nullptr, false);
    L->setLoopAlreadyUnrolled();
    unrollLoop(*L, Times, Flow);
  }
}

} // namespace gfx
