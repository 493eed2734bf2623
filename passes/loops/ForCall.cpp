#include "passes/loops/ForCall.h"
#include "passes/common/Team.h"
#include "passes/loops/CountedLoop.h"
#include "passes/loops/Marks.h"
#include "passes/loops/SerialTeam.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {

constexpr StringLiteral ForName = "gfx.for";
/// The kind of an iteration's metadata, which is a loop id.
constexpr StringLiteral MarksKind = "gfx.loop";
constexpr StringLiteral RoleAttribute = "gfx-role";

std::optional<ForCall> ForCall::from(Value *V) {
  if (CallBase *Call = asCallTo(V, ForName))
    return ForCall(*Call);
  return std::nullopt;
}

SmallVector<ForCall, 4> ForCall::allIn(Function &F) {
  SmallVector<ForCall, 4> Loops;
  for (CallBase *Call : callsTo(F, ForName))
    Loops.push_back(ForCall(*Call));
  return Loops;
}

ForCall ForCall::create(IRBuilderBase &B, Function &Iteration, MDNode *LoopId,
                        Value *Count, ArrayRef<Value *> Captures) {
  StringRef Mark =
      hasMark(LoopId, mark::Offload) ? mark::Offload : mark::Parallel;
  Iteration.setMetadata(
      MarksKind, withMark(B.getContext(), nullptr, Mark, placeOf(LoopId)));
  FunctionCallee For = Iteration.getParent()->getOrInsertFunction(
      ForName,
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getInt64Ty()}, true));
  SmallVector<Value *> Args{&Iteration, Count};
  append_range(Args, Captures);
  return ForCall(*B.CreateCall(For, Args));
}

bool ForCall::isIteration(const Function &F) {
  return F.hasMetadata(MarksKind);
}

bool ForCall::wantsOffload() const {
  return hasMark(iteration().getMetadata(MarksKind), mark::Offload);
}

bool ForCall::hasRole(TeamOp Begin) const {
  return iteration().getFnAttribute(RoleAttribute).getValueAsString() ==
         std::to_string(int(Begin));
}

void ForCall::setRole(Function &Iteration, TeamOp Begin) {
  Iteration.addFnAttr(RoleAttribute, std::to_string(int(Begin)));
}

Place ForCall::place() const {
  return placeOf(iteration().getMetadata(MarksKind));
}

void ForCall::inlineIteration(Value *Index) {
  SmallVector<Value *> Args{Index};
  append_range(Args, captures());
  InlineFunctionInfo Info;
  InlineFunction(replaceCall(*Call, &iteration(), Args), Info);
}

Instruction &ForCall::expand(Value *Begin, Value *End) {
  BasicBlock *Pad = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(Call)) {
    Pad = Invoke->getUnwindDest();
    // The pad's phis, if it has any, must keep their values for the new edge.
    for (PHINode &Phi : make_early_inc_range(Pad->phis()))
      DemotePHIToStack(&Phi);
    Call = changeToCall(Invoke);
  }
  CountedLoop Loop = CountedLoop::create(Call, Begin, End);
  Call->moveBefore(*Loop.Body, Loop.Body->begin());
  if (Pad) {
    changeToInvokeAndSplitBasicBlock(cast<CallInst>(Call), Pad);
    Call = cast<CallBase>(Loop.Body->getTerminator());
  }
  inlineIteration(Loop.Index);
  return *Loop.Latch->getTerminator();
}

Instruction &ForCall::expand() {
  return expand(ConstantInt::get(count()->getType(), 0), count());
}

void ForCall::serialize() {
  if (findBarriers(iteration()).empty())
    return (void)expand();
  Function &All = buildSerialTeam(iteration());
  Call->setArgOperand(0, &All);
  inlineIteration(count());
  All.eraseFromParent();
}

bool fitsInRegister(const Type *T) {
  return T->isPointerTy() || T->isFloatTy() || T->isDoubleTy() ||
         (T->isIntegerTy() && T->getIntegerBitWidth() <= 64);
}

CallBase &replaceCall(CallBase &Old, FunctionCallee Callee,
                      ArrayRef<Value *> Args) {
  IRBuilder<> B(&Old);
  CallBase *New;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old))
    New = B.CreateInvoke(Callee, Invoke->getNormalDest(),
                         Invoke->getUnwindDest(), Args);
  else
    New = B.CreateCall(Callee, Args);
  Old.eraseFromParent();
  return *New;
}

} // namespace gfx
