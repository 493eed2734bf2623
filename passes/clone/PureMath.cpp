// The <math.h> functions that kernels may call.
#include "passes/clone/PureMath.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

/// The double versions. Those for float end in 'f'.
constexpr StringLiteral Names[] = {
    "acos",    "acosh",     "asin",   "asinh",    "atan",      "atan2",
    "atanh",   "cbrt",      "ceil",   "copysign", "cos",       "cosh",
    "erf",     "erfc",      "exp",    "exp10",    "exp2",      "expm1",
    "fabs",    "fdim",      "floor",  "fma",      "fmax",      "fmin",
    "fmod",    "frexp",     "hypot",  "ilogb",    "ldexp",     "lgamma",
    "llrint",  "llround",   "log",    "log10",    "log1p",     "log2",
    "logb",    "lrint",     "lround", "modf",     "nearbyint", "nextafter",
    "pow",     "remainder", "remquo", "rint",     "round",     "roundeven",
    "scalbln", "scalbn",    "sin",    "sincos",   "sinh",      "sqrt",
    "tan",     "tanh",      "tgamma", "trunc"};

void returnThroughLocal(CallBase &Call, Use &Pointer) {
  StringRef Name = Call.getCalledFunction()->getName();
  IRBuilder<> B(&Call.getFunction()->getEntryBlock().front());
  Type *Result = Name.starts_with("frexp") || Name.starts_with("remquo")
                     ? B.getInt32Ty()
                     : Call.getArgOperand(0)->getType();
  Value *Local = B.CreateAlloca(Result);
  B.SetInsertPoint(Call.getNextNode());
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  B.CreateStore(B.CreateLoad(Result, Local), Pointer);
  Pointer.set(Local);
}

} // namespace

bool isMathCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.arg_empty())
    return false;
  StringRef Name = Callee->getName();
  Type *First = Call.getArgOperand(0)->getType();
  return (First->isDoubleTy() ||
          (First->isFloatTy() && Name.consume_back("f"))) &&
         is_contained(Names, Name);
}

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
