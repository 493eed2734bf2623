// The <math.h> functions that kernels may call.
#include "passes/clone/PureMath.h"
#include "passes/common/MathFunctions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

void returnThroughLocal(CallBase &Call, Use &Pointer) {
  const MathFunction &Math = *findMathFunction(*Call.getCalledFunction());
  IRBuilder<> B(&Call.getFunction()->getEntryBlock().front());
  Type *Result = Math.Signature.contains('I')
                     ? B.getInt32Ty()
                     : Call.getArgOperand(0)->getType();
  Value *Local = B.CreateAlloca(Result);
  B.SetInsertPoint(Call.getNextNode());
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  B.CreateStore(B.CreateLoad(Result, Local), Pointer);
  Pointer.set(Local);
}

} // namespace

void declareMathPure(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && isMathCall(*Call))
      Calls.push_back(Call);

  for (CallBase *Call : Calls) {
    if (auto *Invoke = dyn_cast<InvokeInst>(Call))
      Call = changeToCall(Invoke);
    MemoryEffects Effects = MemoryEffects::none();
    for (Use &Arg : Call->args())
      if (Arg->getType()->isPointerTy()) {
        Effects = MemoryEffects::argMemOnly(ModRefInfo::Mod);
        if (!isa<AllocaInst>(Arg))
          returnThroughLocal(*Call, Arg);
      }
    Call->setAttributes({});
    Call->setMemoryEffects(Effects);
    Call->setDoesNotThrow();
    Call->addFnAttr(Attribute::WillReturn);
  }
}

} // namespace gfx
