// Leaves no intrinsic for the back end, which lacks some, needs extensions for
// others and gets a few wrong. Hints go, and the rest become plain code.
//
//   call @llvm.lifetime.start(%p)
//   %m = call @llvm.smax(%a, %b)      =>   %m = select (%a > %b), %a, %b
//   call @llvm.memset(%p, 0, %n)           a loop of stores
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/spirv/Legalize.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx::spirv {

static void expandMemory(IRBuilder<> &B, MemIntrinsic &Call) {
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  Value *Length = B.CreateZExt(Call.getLength(), B.getInt64Ty());
  auto *Fixed = dyn_cast<ConstantInt>(Length);
  Align Unit = std::min(Call.getDestAlign().valueOrOne(), Align(8));
  Unit = commonAlignment(Unit, Fixed ? Fixed->getZExtValue() : 1);
  if (Copy)
    Unit = std::min(Unit, Copy->getSourceAlign().valueOrOne());
  Type *Word = B.getIntNTy(8 * Unit.value());
  Value *Step = B.getInt64(Unit.value());

  Value *Backwards = B.getFalse();
  if (isa<MemMoveInst>(Call))
    Backwards = B.CreateICmpUGT(Call.getRawDest(), Copy->getRawSource());
  emitLoop(B, B.getInt64(0), Length, Step, [&](Value *At) {
    At = B.CreateSelect(Backwards, B.CreateSub(B.CreateSub(Length, Step), At),
                        At);
    Value *Data = nullptr;
    if (Copy) {
      Data = B.CreateAlignedLoad(Word, B.CreatePtrAdd(Copy->getRawSource(), At),
                                 Unit);
    } else {
      APInt Ones = APInt::getSplat(Word->getIntegerBitWidth(), APInt(8, 1));
      Data = B.CreateMul(B.CreateZExt(Call.getArgOperand(1), Word),
                         B.getInt(Ones));
    }
    B.CreateAlignedStore(Data, B.CreatePtrAdd(Call.getRawDest(), At), Unit);
  });
}

static Value *number(Value *Like, uint64_t N) {
  return ConstantInt::get(Like->getType(), N);
}

static Value *magnitude(IRBuilder<> &B, Value *X) {
  return B.CreateSelect(B.CreateIsNeg(X), B.CreateNeg(X), X);
}

/// Whether \p X times \p Y exceeds \p Limit, all unsigned.
static Value *productExceeds(IRBuilder<> &B, Value *X, Value *Y, Value *Limit) {
  // Long multiplication, with digits of half a word.
  unsigned Half =
      bit_ceil(std::max(X->getType()->getIntegerBitWidth(), 8U)) / 2;
  Type *Word = B.getIntNTy(2 * Half);
  auto Digits = [&](Value *V) {
    V = B.CreateZExt(V, Word);
    Value *Low = B.CreateAnd(V, APInt::getLowBitsSet(2 * Half, Half));
    return std::pair(Low, B.CreateLShr(V, Half));
  };
  auto [X0, X1] = Digits(X);
  auto [Y0, Y1] = Digits(Y);
  Value *Cross = B.CreateMul(X1, Y0);
  Cross = B.CreateAdd(Cross, B.CreateMul(X0, Y1));
  Value *Low = B.CreateMul(X0, Y0);
  Value *Product = B.CreateAdd(Low, B.CreateShl(Cross, Half));
  return B.CreateOr({B.CreateIsNotNull(B.CreateMul(X1, Y1)),
                     B.CreateIsNotNull(B.CreateLShr(Cross, Half)),
                     B.CreateICmpULT(Product, Low),
                     B.CreateICmpUGT(Product, B.CreateZExt(Limit, Word))});
}

/// The signed maximum, or the minimum if \p Sign is negative.
static Value *signedLimit(IRBuilder<> &B, Value *Sign) {
  unsigned Bits = Sign->getType()->getIntegerBitWidth();
  return B.CreateSelect(B.CreateIsNeg(Sign),
                        B.getInt(APInt::getSignedMinValue(Bits)),
                        B.getInt(APInt::getSignedMaxValue(Bits)));
}

static Value *overflows(IRBuilder<> &B, BinaryOpIntrinsic &Call,
                        Value *Result) {
  Value *X = Call.getLHS();
  Value *Y = Call.getRHS();
  bool Adds = Call.getBinaryOp() == Instruction::Add;
  if (Call.getBinaryOp() == Instruction::Mul) {
    if (!Call.isSigned())
      return productExceeds(B, X, Y, Constant::getAllOnesValue(X->getType()));
    return productExceeds(B, magnitude(B, X), magnitude(B, Y),
                          signedLimit(B, B.CreateXor(X, Y)));
  }
  if (!Call.isSigned())
    return Adds ? B.CreateICmpULT(Result, X) : B.CreateICmpULT(X, Y);
  return B.CreateIsNeg(
      B.CreateAnd(B.CreateXor(X, Result), B.CreateXor(Y, Adds ? Result : X)));
}

static Value *expandChecked(IRBuilder<> &B, BinaryOpIntrinsic &Call) {
  Value *Result =
      B.CreateBinOp(Call.getBinaryOp(), Call.getLHS(), Call.getRHS());
  Value *Overflow = overflows(B, Call, Result);
  if (isa<WithOverflowInst>(Call)) {
    Value *Pair =
        B.CreateInsertValue(PoisonValue::get(Call.getType()), Result, 0);
    return B.CreateInsertValue(Pair, Overflow, 1);
  }
  bool Adds = Call.getBinaryOp() == Instruction::Add;
  Value *Limit = Call.isSigned()
                     ? signedLimit(B, Call.getLHS())
                     : ConstantInt::getSigned(Call.getType(), Adds ? -1 : 0);
  return B.CreateSelect(Overflow, Limit, Result);
}

static Value *funnelShift(IRBuilder<> &B, IntrinsicInst &Call, bool Left) {
  Value *High = Call.getArgOperand(0);
  Value *Low = Call.getArgOperand(1);
  Value *Bits = number(High, Call.getType()->getIntegerBitWidth());
  Value *By = B.CreateURem(Call.getArgOperand(2), Bits);
  Value *Rest = B.CreateSub(Bits, By);
  Value *Upper = B.CreateShl(High, Left ? By : Rest);
  Value *Lower = B.CreateLShr(Low, Left ? Rest : By);
  return B.CreateSelect(B.CreateIsNull(By), Left ? High : Low,
                        B.CreateOr(Upper, Lower));
}

/// Reverses the order of the groups of \p Smallest bits, by swapping halves.
static Value *reverseGroups(IRBuilder<> &B, Value *X, unsigned Smallest) {
  unsigned Bits = X->getType()->getIntegerBitWidth();
  unsigned Whole = bit_ceil(Bits);
  Value *V = B.CreateZExt(X, B.getIntNTy(Whole));
  for (unsigned Half = Smallest; Half < Whole; Half *= 2) {
    APInt Low = APInt::getSplat(Whole, APInt::getLowBitsSet(2 * Half, Half));
    Value *Up = B.CreateShl(B.CreateAnd(V, Low), Half);
    V = B.CreateOr(Up, B.CreateAnd(B.CreateLShr(V, Half), Low));
  }
  return B.CreateTrunc(B.CreateLShr(V, Whole - Bits), X->getType());
}

/// Calls popcount or clz on \p X, zero-extended. For clz, those zeros count.
static Value *countBits(IRBuilder<> &B, StringRef Name, Value *X) {
  unsigned Bits = X->getType()->getIntegerBitWidth();
  Type *Word = B.getIntNTy(Bits <= 32 ? 32 : 64);
  Value *Count =
      callBuiltin(B, "__spirv_ocl_" + Name, Word, {B.CreateZExt(X, Word)});
  if (Name == "clz")
    Count =
        B.CreateSub(Count, number(Count, Word->getIntegerBitWidth() - Bits));
  return B.CreateTrunc(Count, X->getType());
}

/// The classes of floats are consecutive ranges of their bits.
static Value *isInClass(IRBuilder<> &B, Value *X, unsigned Classes) {
  const fltSemantics &Format = X->getType()->getFltSemantics();
  APInt Normal = APFloat::getSmallestNormalized(Format).bitcastToAPInt();
  APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
  APInt Quiet = APFloat::getQNaN(Format).bitcastToAPInt();
  APInt Zero = APInt::getZero(Normal.getBitWidth());
  APInt Sign = APInt::getSignMask(Normal.getBitWidth());
  Value *Bits = B.CreateBitCast(X, B.getIntNTy(Normal.getBitWidth()));

  Value *Found = B.getFalse();
  auto Test = [&](FPClassTest Positive, const APInt &From, const APInt &To) {
    for (const auto &[Class, Start] :
         {std::pair(Positive, From), std::pair(fneg(Positive), From + Sign)})
      if (Classes & Class)
        Found = B.CreateOr(B.CreateICmpULT(B.CreateSub(Bits, B.getInt(Start)),
                                           B.getInt(To - From)),
                           Found);
  };
  Test(fcPosZero, Zero, Zero + 1);
  Test(fcPosSubnormal, Zero + 1, Normal);
  Test(fcPosNormal, Normal, Infinity);
  Test(fcPosInf, Infinity, Infinity + 1);
  Test(fcSNan, Infinity + 1, Quiet);
  Test(fcQNan, Quiet, Sign);
  return Found;
}

/// Unlike fmin and fmax, this passes NaN on and puts -0 below +0.
static Value *strictExtreme(IRBuilder<> &B, Value *X, Value *Y, bool Least) {
  Value *Negative = isInClass(B, X, fcNegZero);
  Value *Below =
      B.CreateSelect(B.CreateFCmpOEQ(X, Y), Negative, B.CreateFCmpOLT(X, Y));
  Value *Chosen = B.CreateSelect(Below, Least ? X : Y, Least ? Y : X);
  return B.CreateSelect(B.CreateFCmpUNO(X, Y),
                        ConstantFP::getQNaN(X->getType()), Chosen);
}

/// Null if there is no expansion.
static Value *expandValue(IRBuilder<> &B, IntrinsicInst &Call) {
  Type *Ty = Call.getType();
  if (Call.arg_empty() || Ty->isVectorTy())
    return nullptr;
  Value *X = Call.getArgOperand(0);
  bool NeedsOneWord =
      is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz},
                   Call.getIntrinsicID());
  if (X->getType()->isVectorTy() ||
      (NeedsOneWord && Ty->getIntegerBitWidth() > 64))
    return nullptr;
  if (auto *Checked = dyn_cast<BinaryOpIntrinsic>(&Call))
    return expandChecked(B, *Checked);
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call)) {
    Value *Y = Extreme->getRHS();
    return B.CreateSelect(B.CreateICmp(Extreme->getPredicate(), X, Y), X, Y);
  }
  if (auto *Order = dyn_cast<CmpIntrinsic>(&Call)) {
    Value *Above = B.CreateICmp(Order->getGTPredicate(), X, Order->getRHS());
    Value *Below = B.CreateICmp(Order->getLTPredicate(), X, Order->getRHS());
    return B.CreateSelect(Below, Constant::getAllOnesValue(Ty),
                          B.CreateZExt(Above, Ty));
  }

  switch (Call.getIntrinsicID()) {
  case Intrinsic::abs:
    return magnitude(B, X);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(B, Call, Call.getIntrinsicID() == Intrinsic::fshl);
  case Intrinsic::bswap:
    return reverseGroups(B, X, 8);
  case Intrinsic::bitreverse:
    return reverseGroups(B, X, 1);
  case Intrinsic::ctpop:
    return countBits(B, "popcount", X);
  case Intrinsic::ctlz:
    return countBits(B, "clz", X);
  case Intrinsic::cttz:
    return countBits(B, "popcount",
                     B.CreateAnd(B.CreateSub(X, number(X, 1)), B.CreateNot(X)));
  case Intrinsic::is_fpclass:
    return isInClass(B, X,
                     cast<ConstantInt>(Call.getOperand(1))->getZExtValue());
  case Intrinsic::fmuladd:
    if (Ty->is16bitFPTy())
      return B.CreateFAdd(B.CreateFMul(X, Call.getOperand(1)),
                          Call.getOperand(2));
    return callBuiltin(B, "__spirv_ocl_fma", Ty,
                       SmallVector<Value *>(Call.args()));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return strictExtreme(B, X, Call.getOperand(1),
                         Call.getIntrinsicID() == Intrinsic::minimum);
  case Intrinsic::ptrmask: {
    Value *Address = B.CreatePtrToInt(X, B.getInt64Ty());
    Value *Masked = B.CreateAnd(Address, Call.getArgOperand(1));
    return B.CreatePtrAdd(X, B.CreateSub(Masked, Address));
  }
  case Intrinsic::arithmetic_fence:
  case Intrinsic::canonicalize:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return X;
  default:
    return nullptr;
  }
}

static bool isHint(const IntrinsicInst &Call) {
  return Call.getIntrinsicID() == Intrinsic::prefetch ||
         Call.getIntrinsicID() == Intrinsic::stackrestore ||
         Call.getIntrinsicID() == Intrinsic::stacksave ||
         Call.isAssumeLikeIntrinsic();
}

Error expandIntrinsics(Kernel &K) {
  if (Error Failure =
          runPasses(K, "function(lower-expect,lower-constant-intrinsics)"))
    return Failure;
  for (IntrinsicInst *Call : collect<IntrinsicInst>(*K.Entry)) {
    IRBuilder<> B(Call);
    Value *Result = nullptr;
    if (auto *Memory = dyn_cast<MemIntrinsic>(Call)) {
      expandMemory(B, *Memory);
    } else if (isHint(*Call)) {
      // An annotation passes its operand on.
      if (!Call->use_empty())
        Result = !Call->arg_empty() &&
                         Call->getOperand(0)->getType() == Call->getType()
                     ? Call->getOperand(0)
                     : PoisonValue::get(Call->getType());
    } else {
      Result = expandValue(B, *Call);
      if (!Result)
        return refuse("SPIR-V has no counterpart of " +
                      Call->getCalledFunction()->getName());
    }
    replace(Call, Result);
  }
  return runPasses(K, "function(instsimplify,simplifycfg,adce)");
}

} // namespace gfx::spirv
