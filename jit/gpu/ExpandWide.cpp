// Spells out the operations on __int128 that do not work half by half, for
// which a back end has either nothing or a call to a library.
//
//   udiv i128 %a, %b          a loop of shifts and subtractions
//   call @llvm.ctpop(%a)  =>  ctpop(low half) + ctpop(high half)
//   uitofp i128 %a            uitofp(its leading 64 bits) * a power of two
#include "jit/gpu/Gpu.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace llvm;

namespace gfx {

static bool isWide(const Value *V) {
  Type *Ty = V->getType();
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 64 &&
         Ty->getIntegerBitWidth() <= 128;
}

static bool isFloat(const Value *V) {
  return V->getType()->isFloatTy() || V->getType()->isDoubleTy();
}

static Value *lowHalf(IRBuilder<> &B, Value *X) {
  return B.CreateTrunc(X, B.getInt64Ty());
}

static Value *highHalf(IRBuilder<> &B, Value *X) {
  return lowHalf(B, B.CreateLShr(X, 64));
}

/// ctpop, ctlz or cttz of an i128, as an i64.
static Value *countBits(IRBuilder<> &B, Intrinsic::ID Id, Value *X) {
  Value *First = lowHalf(B, X), *Second = highHalf(B, X);
  if (Id == Intrinsic::ctpop) {
    Value *InFirst = B.CreateUnaryIntrinsic(Id, First);
    return B.CreateAdd(InFirst, B.CreateUnaryIntrinsic(Id, Second));
  }
  if (Id == Intrinsic::ctlz)
    std::swap(First, Second);
  Value *InFirst = B.CreateBinaryIntrinsic(Id, First, B.getFalse());
  Value *InSecond = B.CreateBinaryIntrinsic(Id, Second, B.getFalse());
  Value *InBoth = B.CreateAdd(InFirst, InSecond);
  return B.CreateSelect(B.CreateIsNull(First), InBoth, InFirst);
}

static Value *expandCount(IRBuilder<> &B, IntrinsicInst &Call) {
  unsigned Bits = Call.getType()->getIntegerBitWidth();
  Intrinsic::ID Id = Call.getIntrinsicID();
  Value *X = B.CreateZExt(Call.getArgOperand(0), B.getInt128Ty());
  if (Id == Intrinsic::cttz)
    X = B.CreateOr(X, APInt::getHighBitsSet(128, 128 - Bits));
  Value *Count = countBits(B, Id, X);
  if (Id == Intrinsic::ctlz)
    Count = B.CreateSub(Count, B.getInt64(128 - Bits));
  return B.CreateZExt(Count, Call.getType());
}

static Value *toFloat(IRBuilder<> &B, Value *X, Type *Float, bool Signed) {
  X = B.CreateIntCast(X, B.getInt128Ty(), Signed);
  Value *Negative = Signed ? B.CreateIsNeg(X) : B.getFalse();
  X = B.CreateSelect(Negative, B.CreateNeg(X), X);
  Value *Zeros = countBits(B, Intrinsic::ctlz, B.CreateOr(X, 1));
  X = B.CreateShl(X, B.CreateZExt(Zeros, X->getType()));
  // One bit for all that follow the leading 64 keeps the rounding right.
  Value *Sticky =
      B.CreateZExt(B.CreateIsNotNull(lowHalf(B, X)), B.getInt64Ty());
  Value *Leading = B.CreateUIToFP(B.CreateOr(highHalf(B, X), Sticky), Float);

  const fltSemantics &Format = Float->getFltSemantics();
  Value *Exponent = B.CreateSub(
      B.getInt64(APFloat::semanticsMaxExponent(Format) + 64), Zeros);
  Value *Power = B.CreateTrunc(
      B.CreateShl(Exponent, APFloat::semanticsPrecision(Format) - 1),
      B.getIntNTy(Float->getScalarSizeInBits()));
  Value *Size = B.CreateFMul(Leading, B.CreateBitCast(Power, Float));
  return B.CreateSelect(Negative, B.CreateFNeg(Size), Size);
}

static Value *toInteger(IRBuilder<> &B, Value *X, Type *Integer) {
  Type *Float = X->getType();
  Value *Negative = B.CreateFCmpOLT(X, ConstantFP::getZero(Float));
  X = B.CreateSelect(Negative, B.CreateFNeg(X), X);
  Value *High = B.CreateFPToUI(B.CreateFMul(X, ConstantFP::get(Float, 0x1p-64)),
                               B.getInt64Ty());
  Value *Taken =
      B.CreateFMul(B.CreateUIToFP(High, Float), ConstantFP::get(Float, 0x1p64));
  Value *Low = B.CreateFPToUI(B.CreateFSub(X, Taken), B.getInt64Ty());
  Value *Upper = B.CreateShl(B.CreateZExt(High, Integer), 64);
  Value *Size = B.CreateOr(Upper, B.CreateZExt(Low, Integer));
  return B.CreateSelect(Negative, B.CreateNeg(Size), Size);
}

Error expandWideOperations(Kernel &K) {
  for (BinaryOperator *I : collect<BinaryOperator>(*K.Entry)) {
    if (!isWide(I) || !I->isIntDivRem())
      continue;
    if (is_contained({Instruction::UDiv, Instruction::SDiv}, I->getOpcode()))
      expandDivision(I);
    else
      expandRemainder(I);
  }
  for (Instruction *I : collect(*K.Entry)) {
    IRBuilder<> B(I);
    auto *Call = dyn_cast<IntrinsicInst>(I);
    if (Call && isWide(I) &&
        is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz},
                     Call->getIntrinsicID()))
      replace(I, expandCount(B, *Call));
    else if (isa<SIToFPInst, UIToFPInst>(I) && isWide(I->getOperand(0)) &&
             isFloat(I))
      replace(I,
              toFloat(B, I->getOperand(0), I->getType(), isa<SIToFPInst>(I)));
    else if (isa<FPToSIInst, FPToUIInst>(I) && isWide(I) &&
             isFloat(I->getOperand(0)))
      replace(I, toInteger(B, I->getOperand(0), I->getType()));
  }
  return Error::success();
}

} // namespace gfx
