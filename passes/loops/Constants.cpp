#include "passes/loops/Constants.h"
#include "llvm/Analysis/ConstantFolding.h"

using namespace llvm;

namespace gfx {

/// Folds through variables that are set once, and through the phi of a ?:
/// expression.
static Constant *fold(Value *V, unsigned &Budget) {
  auto *I = dyn_cast_or_null<Instruction>(V);
  if (!I || Budget == 0)
    return dyn_cast_or_null<ConstantInt>(V);
  --Budget;
  if (auto *Load = dyn_cast<LoadInst>(I))
    return fold(onlyValueOf(*Load), Budget);
  if (auto *Phi = dyn_cast<PHINode>(I)) {
    BranchInst *Fork = forkOf(*Phi);
    if (!Fork)
      return nullptr;
    Constant *Test = fold(Fork->getCondition(), Budget);
    return Test ? fold(Phi->getIncomingValueForBlock(
                           Fork->getSuccessor(Test->isNullValue())),
                       Budget)
                : nullptr;
  }
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(I))
    return nullptr;
  SmallVector<Constant *> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(fold(Operand, Budget)))
      return nullptr;
  return dyn_cast_or_null<ConstantInt>(
      ConstantFoldInstOperands(I, Operands, I->getDataLayout()));
}

Value *onlyValueOf(const LoadInst &Load) {
  auto *Local = dyn_cast<AllocaInst>(Load.getPointerOperand());
  if (!Local)
    return nullptr;
  Value *Only = nullptr;
  for (const User *U : Local->users()) {
    if (isa<LoadInst>(U) || cast<Instruction>(U)->isLifetimeStartOrEnd())
      continue;
    if (Only || !isa<StoreInst>(U) ||
        U->getOperand(0)->getType() != Load.getType())
      return nullptr;
    Only = U->getOperand(0);
  }
  return Only;
}

BranchInst *forkOf(const PHINode &Phi) {
  if (Phi.getNumIncomingValues() != 2)
    return nullptr;
  BasicBlock *Top = Phi.getIncomingBlock(0)->getSinglePredecessor();
  auto *Fork = Top ? dyn_cast<BranchInst>(Top->getTerminator()) : nullptr;
  return Fork && Fork->isConditional() &&
                 Phi.getIncomingBlock(1)->getSinglePredecessor() == Top
             ? Fork
             : nullptr;
}

std::optional<uint64_t> constantCount(const ForCall &Loop) {
  unsigned Budget = 256;
  if (Constant *Count = fold(Loop.count(), Budget))
    return cast<ConstantInt>(Count)->getZExtValue();
  return std::nullopt;
}

} // namespace gfx
