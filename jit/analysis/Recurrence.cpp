// Follows the uses of the values that a loop carries.
#include "jit/analysis/Recurrence.h"
#include "passes/common/MathFunctions.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace gfx {

/// A cluster has the steps in its code once for each of its threads.
constexpr unsigned MostSteps = 48;

static bool isWord(const Value *V) {
  Type *Ty = V->getType();
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

static bool isHarmless(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (const MathFunction *Math = Callee ? findMathFunction(*Callee) : nullptr)
    return Math->Instruction != Intrinsic::not_intrinsic;
  return isa<PHINode>(I) ||
         (!I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I));
}

std::optional<Recurrence> Recurrence::find(const InnerLoop &Loop,
                                           const ControlFlow &Flow) {
  Recurrence Found = {Loop.carried(), {}, {}};
  SetVector<Instruction *> Reached(Found.Carried.begin(), Found.Carried.end());
  for (unsigned Next = 0; Next < Reached.size(); ++Next) {
    Instruction *I = Reached[Next];
    if (Next >= MostSteps || !isWord(I) || !isHarmless(*I) ||
        Flow.LI.getLoopFor(I->getParent()) != Loop.L)
      return std::nullopt;
    for (User *U : I->users())
      if (Loop.L->contains(cast<Instruction>(U)))
        Reached.insert(cast<Instruction>(U));
  }

  auto Take = [&](Value *V) {
    if (auto *I = dyn_cast<Instruction>(V);
        I && Loop.L->contains(I) && !Reached.contains(I))
      Found.Inputs.insert(I);
  };
  SmallPtrSet<Value *, 4> Results;
  for (PHINode *Phi : Found.Carried) {
    Value *Result = Phi->getIncomingValueForBlock(Loop.L->getLoopLatch());
    Results.insert(Result);
    Take(Result);
  }
  LoopBlocksRPO Blocks(Loop.L);
  Blocks.perform(&Flow.LI);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (Reached.contains(&I) && !is_contained(Found.Carried, &I)) {
        Found.Steps.push_back(&I);
        for_each(I.operand_values(), Take);
      }
  if (Found.Carried.empty() || !all_of(Found.Inputs, isWord) ||
      !all_of(Loop.L->getExitBlock()->phis(), [&](PHINode &Phi) {
        return Results.contains(Phi.getIncomingValue(0));
      }))
    return std::nullopt;
  return Found;
}

} // namespace gfx
