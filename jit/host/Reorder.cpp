// Lets LLVM's vectoriser keep several partial results of a reduction.
//
//   %next = fadd %sum, %x   =>   %next = fadd reassoc %sum, %x
#include "jit/analysis/Dependence.h"
#include "jit/host/Host.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// Whether \p I applies the operator of \p R to the running \p Total.
static bool accumulates(const Instruction &I, const Value *Total,
                        const Reduction &R) {
  if (R.Op == GFX_OP_MUL)
    return I.getOpcode() == Instruction::FMul;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
    return I.getOperand(2) == Total;
  return I.getOpcode() == Instruction::FAdd ||
         (I.getOpcode() == Instruction::FSub && I.getOperand(0) == Total);
}

/// Follows \p Start through its operator, inside \p Within if that is given.
static void markChain(Value *Start, const Reduction &R, const Loop *Within) {
  if (R.Op != GFX_OP_ADD && R.Op != GFX_OP_MUL)
    return;
  SetVector<Value *> Totals;
  Totals.insert(Start);
  for (unsigned Next = 0; Next < Totals.size(); ++Next) {
    for (User *U : Totals[Next]->users()) {
      auto *I = cast<Instruction>(U);
      if (Within && !Within->contains(I))
        continue;
      bool Accumulates = accumulates(*I, Totals[Next], R);
      if (Accumulates)
        I->setHasAllowReassoc(true);
      if (Accumulates || isa<PHINode, SelectInst>(I))
        Totals.insert(I);
    }
  }
}

/// The vectoriser takes a minimum only where there is no NaN. An accumulator
/// whose one update is `x < low ? x : low` never gains one, and a NaN in x can
/// give way to the identity first. A variable that starts as NaN keeps it when
/// the runtime combines, whatever this code finds.
static void markExtreme(Argument &Accumulator, const Reduction &R) {
  SmallVector<StoreInst *> Stores;
  for (User *U : Accumulator.users())
    if (!isa<LoadInst>(U))
      Stores.push_back(dyn_cast<StoreInst>(U));
  if (Stores.size() != 1 || !Stores.front())
    return;
  auto *Choice = dyn_cast<SelectInst>(Stores.front()->getValueOperand());
  auto *Test = Choice ? dyn_cast<FCmpInst>(Choice->getCondition()) : nullptr;
  auto *Total = Test ? dyn_cast<LoadInst>(Choice->getFalseValue()) : nullptr;
  if (!Total || Total->getPointerOperand() != &Accumulator)
    return;
  Value *X = Choice->getTrueValue();
  auto Beats = R.Op == GFX_OP_MIN ? FCmpInst::FCMP_OLT : FCmpInst::FCMP_OGT;
  if (Test->getOperand(0) == Total)
    Test->swapOperands();
  if (Test->getPredicate() != Beats || Test->getOperand(0) != X ||
      Test->getOperand(1) != Total)
    return;

  IRBuilder<> B(Choice);
  Value *Number =
      B.CreateSelect(B.CreateFCmp(Beats, X, R.identity()), X, R.identity());
  FastMathFlags Plain;
  Plain.setNoNaNs();
  Plain.setNoSignedZeros();
  B.setFastMathFlags(Plain);
  replace(Choice,
          B.CreateSelect(B.CreateFCmp(Beats, Number, Total), Number, Total));
}

void allowReordering(Kernel &K) {
  for (const auto &[P, R] : K.Reductions) {
    if (R.Count != 1 || K.Known.Lengths.contains(P))
      continue;
    if (R.Op == GFX_OP_MIN || R.Op == GFX_OP_MAX)
      markExtreme(*K.param(P), R);
    for (User *U : K.param(P)->users())
      if (isa<LoadInst>(U))
        markChain(U, R, nullptr);
  }

  ControlFlow Flow(*K.Body);
  for (Loop *L : Flow.LI.getLoopsInPreorder()) {
    InnerLoop Marked{L, nullptr, nullptr};
    if (!Marked.mayReorder() || !L->isLoopSimplifyForm())
      continue;
    for (PHINode &Phi : L->getHeader()->phis())
      if (Phi.getType()->isFloatingPointTy())
        if (std::optional<Reduction> R = carriedReduction(Phi, Marked))
          markChain(&Phi, *R, L);
  }
}

} // namespace gfx
