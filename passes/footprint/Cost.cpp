#include "passes/footprint/Cost.h"
#include "passes/clone/Accesses.h"
#include "passes/common/Costs.h"
#include "passes/common/MathFunctions.h"
#include "passes/common/Team.h"
#include "passes/footprint/Inductions.h"

using namespace llvm;

namespace gfx {
namespace {

double costOf(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return isOpaqueCall(I)             ? OpaqueCallCost
         : Call && isMathCall(*Call) ? MathCallCost
                                     : 1;
}

} // namespace

void estimateCost(Function &Clone, PrepareBuilder &Prepare) {
  Inductions Counters(Clone);
  FunctionAnalyses &A = Counters.Flow;
  DenseMap<Loop *, double> OwnCost;
  for (BasicBlock &Block : Clone)
    for (Instruction &I : Block)
      OwnCost[A.LI.getLoopFor(&Block)] += costOf(I);

  Invariants Invariant(Clone);
  Evaluator Evaluate = Prepare.evaluator(Invariant);
  IRBuilderBase &B = Prepare.builder();
  auto Number = [&](double X) { return ConstantFP::get(B.getDoubleTy(), X); };
  DenseMap<Loop *, Value *> Runs{{nullptr, Number(1)}};
  Value *Total = Number(OwnCost[nullptr]);
  for (Loop *L : A.LI.getLoopsInPreorder()) {
    Value *Trips = Number(AssumedTrips);
    // The count of a loop that is skipped comes out negative.
    if (Value *Taken = Counters.repeatsOf(L).Most;
        Taken && Invariant.contains(Taken))
      Trips = B.CreateMaxNum(
          B.CreateFAdd(B.CreateSIToFP(Evaluate.get(Taken), B.getDoubleTy()),
                       Number(1)),
          Number(1));
    Value *Times = B.CreateFMul(Runs.lookup(L->getParentLoop()), Trips);
    Runs[L] = Times;
    Total = B.CreateFAdd(Total, B.CreateFMul(Times, Number(OwnCost[L])));
  }
  for (CallInst *Size : findTeamCalls(Clone, TeamCall::Size))
    Total =
        B.CreateFMul(Total, B.CreateUIToFP(Evaluate.get(Size->getArgOperand(0)),
                                           B.getDoubleTy()));
  Prepare.setCost(
      B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::fptoui_sat, Total));
}

} // namespace gfx
