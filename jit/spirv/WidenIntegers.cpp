// SPIR-V has integers of 8, 16, 32 and 64 bits, and booleans without
// arithmetic. A value of any other width lives in a wider one, zero-extended.
//
//   %s = add i24 %a, %b   =>   %t = add i32 %a, %b
//                              %s = and i32 %t, 0xffffff
//
// Switches get a condition of at least 32 bits.
#include "jit/spirv/Legalize.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace gfx::spirv {

static bool isOdd(const Value *V) {
  Type *Ty = V->getType()->getScalarType();
  return Ty->isIntegerTy() &&
         !is_contained({1U, 8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth());
}

static bool isBoolean(const Value *V) { return V->getType()->isIntegerTy(1); }

static bool needsWidening(const Instruction &I) {
  if (isOdd(&I) || any_of(I.operand_values(), isOdd))
    return true;
  if (isa<SwitchInst>(I))
    return I.getOperand(0)->getType()->getIntegerBitWidth() < 32;
  if (isa<LoadInst, TruncInst>(I) || (I.isBinaryOp() && !I.isBitwiseLogicOp()))
    return isBoolean(&I);
  return isa<ICmpInst, StoreInst, SIToFPInst, UIToFPInst>(I) &&
         isBoolean(I.getOperand(0));
}

namespace {

class Widener {
public:
  explicit Widener(Function &F) : F(F), B(F.getContext()) {}

  Error run() {
    SmallVector<Instruction *> Old;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block)
        if (needsWidening(I))
          Old.push_back(&I);
    for (Instruction *I : Old)
      if (Error Failure = rewrite(*I))
        return Failure;

    for (Instruction *I : Old)
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (auto [V, From] : zip(Phi->incoming_values(), Phi->blocks()))
          cast<PHINode>(Wide[Phi])->addIncoming(zeroExtended(V), From);
    for (Instruction *I : Old)
      replace(I, I->use_empty() ? nullptr : PoisonValue::get(I->getType()));
    return Error::success();
  }

private:
  static unsigned bits(const Value *V) {
    return V->getType()->getIntegerBitWidth();
  }
  Type *container(const Value *V) {
    return B.getIntNTy(bits(V) <= 32 ? 32 : 64);
  }

  Value *zeroExtended(Value *V) {
    Value *Known = Wide.lookup(V);
    return Known ? Known : B.CreateZExt(V, container(V));
  }

  Value *signExtended(Value *V) {
    unsigned Spare = container(V)->getIntegerBitWidth() - bits(V);
    return B.CreateAShr(B.CreateShl(zeroExtended(V), Spare), Spare);
  }

  Value *extended(Value *V, bool Signed) {
    return Signed ? signExtended(V) : zeroExtended(V);
  }

  Error rewrite(Instruction &I) {
    auto IsTooWide = [](const Value *V) {
      return isOdd(V) && (V->getType()->isVectorTy() || bits(V) > 64);
    };
    if (IsTooWide(&I) || any_of(I.operand_values(), IsTooWide))
      return refuse(
          "SPIR-V has no integers wider than 128 bits, and no vectors "
          "of odd ones");
    B.SetInsertPoint(&I);
    Value *New = compute(I);
    if (!New)
      return refuse(Twine("SPIR-V has no '") + I.getOpcodeName() +
                    "' for an integer of odd width");

    if (isa<PHINode>(I))
      Wide[&I] = New;
    else if (isOdd(&I))
      Wide[&I] = B.CreateAnd(B.CreateZExtOrTrunc(New, container(&I)),
                             maskTrailingOnes<uint64_t>(bits(&I)));
    else if (isBoolean(&I) && !isBoolean(New))
      I.replaceAllUsesWith(B.CreateIsNotNull(B.CreateAnd(New, 1)));
    else if (I.getType()->isIntegerTy())
      I.replaceAllUsesWith(B.CreateZExtOrTrunc(New, I.getType()));
    else if (!I.use_empty())
      I.replaceAllUsesWith(New);
    return Error::success();
  }

  /// The result of \p I in the low bits of some value, or null.
  Value *compute(Instruction &I) {
    Value *First = I.getOperand(0);
    unsigned Op = I.getOpcode();
    if (auto *Binary = dyn_cast<BinaryOperator>(&I)) {
      bool Signed = is_contained(
          {Instruction::SDiv, Instruction::SRem, Instruction::AShr}, Op);
      Value *Left = extended(First, Signed);
      return B.CreateBinOp(Binary->getOpcode(), Left,
                           extended(I.getOperand(1), Signed && !I.isShift()));
    }
    if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      Value *Left = extended(First, Compare->isSigned());
      return B.CreateICmp(Compare->getPredicate(), Left,
                          extended(I.getOperand(1), Compare->isSigned()));
    }

    switch (Op) {
    case Instruction::PHI:
      return B.CreatePHI(container(&I), I.getNumOperands());
    case Instruction::Select:
      return B.CreateSelect(First, zeroExtended(I.getOperand(1)),
                            zeroExtended(I.getOperand(2)));
    case Instruction::Freeze:
    case Instruction::Trunc:
    case Instruction::ZExt:
      return zeroExtended(First);
    case Instruction::SExt:
      return B.CreateSExt(signExtended(First), container(&I));
    case Instruction::SIToFP:
      return B.CreateSIToFP(signExtended(First), I.getType());
    case Instruction::UIToFP:
      return B.CreateUIToFP(zeroExtended(First), I.getType());
    case Instruction::FPToSI:
      return B.CreateFPToSI(First, container(&I));
    case Instruction::FPToUI:
      return B.CreateFPToUI(First, container(&I));
    case Instruction::PtrToInt:
      return B.CreatePtrToInt(First, B.getInt64Ty());
    case Instruction::Load:
      return loadBytes(cast<LoadInst>(I));
    case Instruction::Store:
      return storeBytes(cast<StoreInst>(I));
    case Instruction::Switch:
      return widenSwitch(cast<SwitchInst>(I));
    default:
      return nullptr;
    }
  }

  Value *loadBytes(LoadInst &Load) {
    Value *Result = ConstantInt::get(container(&Load), 0);
    for (unsigned At = 0; At < bits(&Load); At += 8) {
      Value *Address = B.CreatePtrAdd(Load.getOperand(0), B.getInt64(At / 8));
      Value *Byte = B.CreateLoad(B.getInt8Ty(), Address, Load.isVolatile());
      Byte = B.CreateShl(B.CreateZExt(Byte, Result->getType()), At);
      Result = B.CreateOr(Byte, Result);
    }
    return Result;
  }

  Value *storeBytes(StoreInst &Store) {
    Value *V = zeroExtended(Store.getValueOperand());
    for (unsigned At = 0; At < bits(Store.getValueOperand()); At += 8) {
      Value *Address = B.CreatePtrAdd(Store.getOperand(1), B.getInt64(At / 8));
      B.CreateStore(B.CreateTrunc(B.CreateLShr(V, At), B.getInt8Ty()), Address,
                    Store.isVolatile());
    }
    return V;
  }

  Value *widenSwitch(SwitchInst &Old) {
    SwitchInst *New =
        B.CreateSwitch(zeroExtended(Old.getCondition()), Old.getDefaultDest());
    for (auto Case : Old.cases())
      New->addCase(cast<ConstantInt>(zeroExtended(Case.getCaseValue())),
                   Case.getCaseSuccessor());
    return New;
  }

  Function &F;
  IRBuilder<> B;
  DenseMap<Value *, Value *> Wide;
};

} // namespace

Error widenIntegers(Kernel &K) { return Widener(*K.Entry).run(); }

} // namespace gfx::spirv
