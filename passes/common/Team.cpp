// Writes and recognises a team's calls.
#include "passes/common/Team.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {

constexpr StringLiteral Names[] = {"",          "gfx.team",    "gfx.thread",
                                   "gfx.share", "gfx.barrier", "gfx.join"};

TeamCall teamCallOf(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
    if (const auto *Name = find(Names, Callee->getName());
        Name != std::end(Names))
      return TeamCall(Name - Names);
  return TeamCall::None;
}

SmallVector<CallInst *> findTeamCalls(Function &F, TeamCall Kind) {
  SmallVector<CallInst *> Found;
  if (F.getParent()->getFunction(Names[unsigned(Kind)]))
    for (Instruction &I : instructions(F))
      if (teamCallOf(&I) == Kind)
        Found.push_back(cast<CallInst>(&I));
  return Found;
}

SmallVector<CallInst *> findBarriers(Function &F) {
  SmallVector<CallInst *> Found = findTeamCalls(F, TeamCall::Barrier);
  append_range(Found, findTeamCalls(F, TeamCall::Join));
  return Found;
}

CallInst *emitTeamCall(IRBuilderBase &B, TeamCall Kind,
                       ArrayRef<Value *> Operands) {
  SmallVector<Type *> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  Type *Result = Kind == TeamCall::Thread ? B.getInt64Ty() : B.getVoidTy();
  auto *Callee = cast<Function>(
      B.GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(Names[unsigned(Kind)],
                                FunctionType::get(Result, Types, false))
          .getCallee());
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  if (Kind == TeamCall::Thread)
    Callee->setDoesNotAccessMemory();
  else if (Kind == TeamCall::Size || Kind == TeamCall::Share)
    Callee->setOnlyAccessesInaccessibleMemory();
  else
    Callee->setConvergent();
  return B.CreateCall(Callee, Operands);
}

SmallVector<AllocaInst *> findSharedLocals(Function &F) {
  SmallVector<AllocaInst *> Found;
  for (CallInst *Call : findTeamCalls(F, TeamCall::Share))
    if (auto *Local =
            dyn_cast<AllocaInst>(getUnderlyingObject(Call->getArgOperand(0))))
      Found.push_back(Local);
  return Found;
}

SmallVector<AllocaInst *> findPrivateLocals(Function &F) {
  SmallVector<AllocaInst *> Shared = findSharedLocals(F), Found;
  for (Instruction &I : instructions(F))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !is_contained(Shared, Local))
      Found.push_back(Local);
  return Found;
}

uint64_t totalSize(ArrayRef<AllocaInst *> Locals) {
  uint64_t Bytes = 0;
  for (const AllocaInst *Local : Locals)
    if (auto Size = Local->getAllocationSize(Local->getDataLayout()))
      Bytes = SaturatingAdd<uint64_t>(
          Bytes, alignTo(Size->getFixedValue(), Local->getAlign()));
  return Bytes;
}

} // namespace gfx
