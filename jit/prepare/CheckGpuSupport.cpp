// Refuses, with a reason, what no GPU can run. Left alone, these would crash a
// back end or reach the driver as unresolved names.
#include "jit/prepare/Prepare.h"
#include "passes/common/Team.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

static Error checkCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return refuse("a GPU cannot run inline assembly");
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return refuse("a GPU cannot make an indirect call");
  if (Callee->getIntrinsicID() == Intrinsic::load_relative)
    return refuse("a GPU cannot read a table of relative addresses");
  if (Callee->isTargetIntrinsic() ||
      !(Callee->isIntrinsic() || findMathFunction(*Callee) ||
        teamCallOf(&Call) != TeamCall::None))
    return refuse("a GPU cannot call '" + demangle(Callee->getName()) + "'");
  return Error::success();
}

static bool isWideFloat(const Value *V) {
  Type *Ty = V->getType()->getScalarType();
  return Ty->isFloatingPointTy() && Ty->getScalarSizeInBits() > 64;
}

static Error checkInstruction(const Instruction &I) {
  if (isWideFloat(&I) || any_of(I.operand_values(), isWideFloat))
    return refuse("a GPU has no floating-point type wider than double");
  if (I.isEHPad())
    return refuse("a GPU cannot handle exceptions");
  if (isa<IndirectBrInst>(I))
    return refuse("a GPU cannot run a computed goto");
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    if (!isa<ConstantInt, Argument>(Local->getArraySize()))
      return refuse("a GPU cannot allocate an array of variable length");
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return checkCall(*Call);
  return Error::success();
}

Error checkGpuSupport(Kernel &K) {
  for (const Instruction &I : instructions(*K.Body))
    if (Error Failure = checkInstruction(I))
      return Failure;
  for (const Function &F : *K.M)
    if (F.hasAddressTaken())
      return refuse("a GPU cannot take the address of '" +
                    demangle(F.getName()) + "'");
  for (const GlobalVariable &Global : K.M->globals())
    if (!Global.use_empty() &&
        !(Global.isConstant() && Global.hasInitializer()))
      return refuse("the global '" + demangle(Global.getName()) +
                    "' is not a constant");
  return Error::success();
}

} // namespace gfx
