//===- Cost.cpp - How much work one iteration is --------------------------===//

#include "passes/kernel/Cost.h"
#include "passes/Compat.h"
#include "passes/FunctionAnalyses.h"
#include "passes/kernel/Accesses.h"
#include "passes/kernel/MathFunctions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace gfx {
namespace {

/// For an inner loop whose trip count differs between iterations.
constexpr double AssumedTrips = 32;
constexpr double MathCallCost = 30;
constexpr double OpaqueCallCost = 1000;

double costOf(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return isOpaqueCall(I)             ? OpaqueCallCost
         : Call && isMathCall(*Call) ? MathCallCost
                                     : 1;
}

/// The most back edges that \p L can take, if the launch determines that.
Value *expandRepeats(Loop &L, FunctionAnalyses &A, SCEVExpander &Expander) {
  const SCEV *Taken = A.SE.getSymbolicMaxBackedgeTakenCount(&L);
  Instruction *Position = L.getHeader()->getTerminator();
  if (isa<SCEVCouldNotCompute>(Taken) || A.SE.containsAddRecurrence(Taken) ||
      !Expander.isSafeToExpandAt(Taken, Position))
    return nullptr;
  return Expander.expandCodeFor(Taken, Taken->getType(), Position);
}

} // namespace

void estimateCost(Function &Clone, PrepareBuilder &Prepare) {
  FunctionAnalyses A(Clone);
  SCEVExpander Expander =
      compat::expander(A.SE, "trips", /*PreserveLCSSA=*/false);
  SCEVExpanderCleaner Cleaner(Expander);
  DenseMap<Loop *, Value *> Repeats;
  for (Loop *L : A.LI.getLoopsInPreorder())
    Repeats[L] = expandRepeats(*L, A, Expander);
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
    if (Value *Taken = Repeats[L]; Taken && Invariant.contains(Taken))
      Trips = B.CreateMaxNum(
          B.CreateFAdd(B.CreateSIToFP(Evaluate.get(Taken), B.getDoubleTy()),
                       Number(1)),
          Number(1));
    Value *Times = B.CreateFMul(Runs.lookup(L->getParentLoop()), Trips);
    Runs[L] = Times;
    Total = B.CreateFAdd(Total, B.CreateFMul(Times, Number(OwnCost[L])));
  }
  Prepare.setCost(
      B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::fptoui_sat, Total));
}

} // namespace gfx
