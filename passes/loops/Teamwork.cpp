// A pointer may lead to any function of its type whose address is taken.
#include "passes/loops/Teamwork.h"

#include "passes/loops/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace gfx {

std::string plainName(const Function &F) {
  return StringRef(sourceName(F)).split('(').first.str();
}

bool isTeamQuery(const Function &F) {
  return F.getName().contains("omp_") &&
         is_contained(TeamQueries, plainName(F));
}

bool isTeamOp(Value *V, TeamOp Op) {
  CallBase *Marker = asCallTo(V, marker::Team);
  return Marker && operatorOf<TeamOp>(*Marker) == Op;
}

/// Calls \p Visit with each instruction that has \p C, or a part of it, as an
/// operand.
static void forEachUser(Constant &C, function_ref<void(Instruction &)> Visit) {
  for (User *U : C.users())
    if (auto *I = dyn_cast<Instruction>(U))
      Visit(*I);
    else if (auto *Part = dyn_cast<ConstantExpr>(U))
      forEachUser(*Part, Visit);
}

Teamwork::Teamwork(Module &M) {
  SetVector<GlobalValue *> Reached;
  SmallVector<CallBase *> Indirect;
  for (Function &F : M) {
    if (isTeamQuery(F) || F.getName() == marker::Team ||
        F.getName() == marker::TeamMemory)
      Reached.insert(&F);
    for (CallBase *Marker : callsTo(F, marker::TeamMemory))
      if (auto *Static = dyn_cast<GlobalVariable>(Marker->getArgOperand(1));
          Static && operatorOf<TeamMemoryOp>(*Marker) == TeamMemoryOp::Variable)
        Reached.insert(Static);
  }
  if (Reached.empty())
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
        Indirect.push_back(Call);

  auto Mark = [&](Instruction &I) {
    if (!isTeamOp(&I, TeamOp::BeginGroup) && Reached.insert(I.getFunction()))
      I.getFunction()->addFnAttr(TeamworkAttribute);
  };
  for (unsigned Done = 0; Done < Reached.size(); ++Done) {
    forEachUser(*Reached[Done], Mark);
    if (auto *F = dyn_cast<Function>(Reached[Done]);
        F && F->hasAddressTaken() &&
        Addressed.insert(F->getFunctionType()).second)
      for (CallBase *Call : Indirect)
        if (Call->getFunctionType() == F->getFunctionType())
          Mark(*Call);
  }
}

bool callDirectly(CallBase &Call) {
  SmallPtrSet<Value *, 8> Seen;
  Value *Callee = Call.getCalledOperand();
  while (isa<LoadInst>(Callee) && Seen.insert(Callee).second) {
    auto *Variable =
        dyn_cast<AllocaInst>(cast<LoadInst>(Callee)->getPointerOperand());
    if (!Variable || !isAllocaPromotable(Variable) ||
        count_if(Variable->users(), IsaPred<StoreInst>) != 1)
      return false;
    Callee = find_if(Variable->users(), IsaPred<StoreInst>)->getOperand(0);
  }
  auto *Known = dyn_cast<Function>(Callee);
  if (!Known || Known->getFunctionType() != Call.getFunctionType())
    return false;
  Call.setCalledOperand(Known);
  return true;
}

} // namespace gfx
