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

void allowReordering(Kernel &K) {
  for (const auto &[P, R] : K.Reductions)
    if (R.Count == 1 && !K.Known.Lengths.contains(P))
      for (User *U : K.param(P)->users())
        if (isa<LoadInst>(U))
          markChain(U, R, nullptr);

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
