// Turns <math.h> calls, their intrinsics and frem into the device's functions.
//
//   call @expf(%x)                  call @__nv_expf(%x)
//   call @llvm.sin.f64(%y)    =>    call @__nv_sin(%y)
//   frem float %a, %b               call @__nv_fmodf(%a, %b)
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"

using namespace llvm;

namespace gfx {

using Results = SmallVector<Value *, 2>;

/// An exponent beyond the range of int overflows or underflows all the same.
static Value *clampToInt(IRBuilder<> &B, Value *N) {
  if (N->getType()->getIntegerBitWidth() > 32) {
    N = B.CreateBinaryIntrinsic(
        Intrinsic::smin, N, ConstantInt::getSigned(N->getType(), INT32_MAX));
    N = B.CreateBinaryIntrinsic(
        Intrinsic::smax, N, ConstantInt::getSigned(N->getType(), INT32_MIN));
  }
  return B.CreateSExtOrTrunc(N, B.getInt32Ty());
}

/// The value of the function, followed by what C returns through pointers.
static Results evaluate(IRBuilder<> &B, const GpuTarget &Gpu,
                        const MathFunction &Math, SmallVector<Value *> Args) {
  Type *Float = Args.front()->getType();
  if (Math.Name == "sincos") {
    Value *Sine = Gpu.callMath(B, *findMathFunction("sin"), Float, Args);
    return {Sine, Gpu.callMath(B, *findMathFunction("cos"), Float, Args)};
  }

  char Last = Math.Signature.back();
  AllocaInst *Extra = nullptr;
  if (Last == 'I' || Last == 'F') {
    Extra = emitLocal(B, Last == 'I' ? B.getInt32Ty() : Float);
    Args.push_back(Extra);
  } else if (Last != 'f') {
    Args.back() = clampToInt(B, Args.back());
  }

  // Only rounding functions give a long. The caller converts their result.
  Type *Result = Math.Signature.front() == 'i' ? B.getInt32Ty() : Float;
  Results Values = {Gpu.callMath(B, Math, Result, Args)};
  if (Extra)
    Values.push_back(B.CreateLoad(Extra->getAllocatedType(), Extra));
  return Values;
}

/// Hands the results over as \p I did: in a struct, or through pointers.
static Value *deliver(IRBuilder<> &B, Instruction &I, const Results &Values,
                      ArrayRef<Value *> Outputs) {
  Type *Ty = I.getType();
  if (Ty->isStructTy())
    return B.CreateInsertValue(
        B.CreateInsertValue(PoisonValue::get(Ty), Values[0], 0), Values[1], 1);
  for (auto [V, Output] : zip(reverse(Values), reverse(Outputs)))
    B.CreateStore(V, Output);
  Value *First = Values.front();
  if (First->getType() == Ty || Ty->isVoidTy())
    return First;
  return Ty->isIntegerTy() ? B.CreateFPToSI(First, Ty)
                           : B.CreateFPTrunc(First, Ty);
}

static Error lower(Instruction &I, const MathFunction &Math,
                   User::op_range Operands, const GpuTarget &Gpu) {
  IRBuilder<> B(&I);
  SmallVector<Value *> Inputs, Outputs;
  for (Value *Operand : Operands) {
    Type *Ty = Operand->getType();
    if (Ty->isVectorTy() || (Ty->is16bitFPTy() && I.getType()->isStructTy()))
      return refuse("a GPU has no '" + Math.Name + "' for this type");
    if (Ty->is16bitFPTy())
      Operand = B.CreateFPExt(Operand, B.getFloatTy());
    (Ty->isPointerTy() ? Outputs : Inputs).push_back(Operand);
  }
  Value *Rough = I.getType()->isFloatTy() && I.hasApproxFunc()
                     ? Gpu.approximateMath(B, Math, Inputs)
                     : nullptr;
  replace(&I, Rough ? Rough
                    : deliver(B, I, evaluate(B, Gpu, Math, Inputs), Outputs));
  return Error::success();
}

Error lowerMath(Kernel &K, const GpuTarget &Gpu) {
  for (Instruction *I : collect(*K.Entry)) {
    auto *Call = dyn_cast<CallInst>(I);
    const MathFunction *Math = nullptr;
    if (Call)
      Math = findMathFunction(*Call->getCalledFunction());
    else if (I->getOpcode() == Instruction::FRem)
      Math = findMathFunction("fmod");
    if (!Math)
      continue;
    if (Error Failure =
            lower(*I, *Math, Call ? Call->args() : I->operands(), Gpu))
      return Failure;
  }
  return Error::success();
}

} // namespace gfx
