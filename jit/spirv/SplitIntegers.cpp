// An integer of 65 to 128 bits becomes two halves. They come from __int128, and
// from the closed form that -O2 gives to a plain sum.
//
//   %s = add i65 %a, %b   =>   %s.low  = add i64 %a.low, %b.low
//                              %s.high = %a.high + %b.high + (%s.low < %a.low)
//
// The high half has the remaining width, which widenIntegers then makes legal.
#include "jit/spirv/Legalize.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace gfx::spirv {
namespace {

constexpr unsigned WordBits = 64;

bool isWide(const Value *V) {
  Type *Ty = V->getType();
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > WordBits &&
         Ty->getIntegerBitWidth() <= 2 * WordBits;
}

struct Halves {
  Value *Low = nullptr;
  Value *High = nullptr;
};

class Splitter {
public:
  explicit Splitter(Function &F) : F(F), B(F.getContext()) {}

  Error run() {
    SmallVector<Instruction *> Old;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block)
        if (isWide(&I) || any_of(I.operand_values(), isWide))
          Old.push_back(&I);
    for (Instruction *I : Old) {
      B.SetInsertPoint(I);
      if (!(isWide(I) ? produce(*I) : consume(*I)))
        return refuse(Twine("SPIR-V has no '") + I->getOpcodeName() +
                      "' for an integer wider than 64 bits");
    }
    for (Instruction *I : Old)
      if (auto *Phi = dyn_cast<PHINode>(I))
        completePhi(*Phi);
    for (Instruction *I : Old)
      replace(I, I->use_empty() ? nullptr : PoisonValue::get(I->getType()));
    return Error::success();
  }

private:
  Type *word() { return B.getInt64Ty(); }
  Type *highType(const Value *V) {
    return B.getIntNTy(V->getType()->getIntegerBitWidth() - WordBits);
  }

  Halves split(Value *V) {
    if (!isa<Constant>(V))
      return Parts.lookup(V);
    return {B.CreateTrunc(V, word()),
            B.CreateTrunc(B.CreateLShr(V, WordBits), highType(V))};
  }

  /// Any integer, extended to two whole words.
  Halves words(Value *V, bool Signed = false) {
    if (isWide(V)) {
      auto [Low, High] = split(V);
      return {Low, B.CreateIntCast(High, word(), Signed)};
    }
    Value *Low = B.CreateIntCast(V, word(), Signed);
    return {Low, Signed ? B.CreateAShr(Low, WordBits - 1) : B.getInt64(0)};
  }

  /// The upper word of a product, by long multiplication in 32-bit digits.
  Value *multiplyHigh(Value *X, Value *Y) {
    auto Digits = [&](Value *V) {
      return Halves{B.CreateAnd(V, UINT32_MAX), B.CreateLShr(V, 32)};
    };
    auto [X0, X1] = Digits(X);
    auto [Y0, Y1] = Digits(Y);
    Value *Carry = B.CreateLShr(B.CreateMul(X0, Y0), 32);
    Halves First = Digits(B.CreateAdd(B.CreateMul(X1, Y0), Carry));
    Value *Second = B.CreateAdd(B.CreateMul(X0, Y1), First.Low);
    Value *Top = B.CreateAdd(B.CreateMul(X1, Y1), First.High);
    return B.CreateAdd(Top, B.CreateLShr(Second, 32));
  }

  Halves shift(Instruction::BinaryOps Op, Halves X, Value *Amount) {
    bool Left = Op == Instruction::Shl;
    Value *By = B.CreateAnd(Amount, WordBits - 1);
    Value *Rest = B.CreateSub(B.getInt64(WordBits - 1), By);
    Value *Far = B.CreateICmpUGE(Amount, B.getInt64(WordBits));
    // Bits leave the source half for the other. Two steps move all 64 safely.
    Value *Source = B.CreateBinOp(Op, Left ? X.Low : X.High, By);
    Value *Moved = Left ? B.CreateLShr(B.CreateLShr(X.Low, 1), Rest)
                        : B.CreateShl(B.CreateShl(X.High, 1), Rest);
    Value *Kept = Left ? B.CreateShl(X.High, By) : B.CreateLShr(X.Low, By);
    Value *Fill = Op == Instruction::AShr ? B.CreateAShr(X.High, WordBits - 1)
                                          : B.getInt64(0);
    Value *Other = B.CreateSelect(Far, Source, B.CreateOr(Kept, Moved));
    Source = B.CreateSelect(Far, Fill, Source);
    return Left ? Halves{Source, Other} : Halves{Other, Source};
  }

  Halves arithmetic(BinaryOperator &I) {
    Instruction::BinaryOps Op = I.getOpcode();
    Halves X = words(I.getOperand(0), Op == Instruction::AShr);
    Halves Y = words(I.getOperand(1));
    if (I.isIntDivRem())
      return {};
    if (I.isShift())
      return shift(Op, X, Y.Low);

    Value *Low = B.CreateBinOp(Op, X.Low, Y.Low);
    if (Op == Instruction::Mul) {
      Value *Cross = B.CreateMul(X.Low, Y.High);
      Cross = B.CreateAdd(Cross, B.CreateMul(X.High, Y.Low));
      return {Low, B.CreateAdd(Cross, multiplyHigh(X.Low, Y.Low))};
    }
    Value *High = B.CreateBinOp(Op, X.High, Y.High);
    if (I.isBitwiseLogicOp())
      return {Low, High};
    Value *Carry = Op == Instruction::Add ? B.CreateICmpULT(Low, X.Low)
                                          : B.CreateICmpULT(X.Low, Y.Low);
    return {Low, B.CreateBinOp(Op, High, B.CreateZExt(Carry, word()))};
  }

  Value *highAddress(Value *Address) {
    return B.CreatePtrAdd(Address, B.getInt64(WordBits / 8));
  }

  Halves compute(Instruction &I) {
    Value *First = I.getOperand(0);
    if (auto *Binary = dyn_cast<BinaryOperator>(&I))
      return arithmetic(*Binary);
    if (isa<ZExtInst, SExtInst, FreezeInst>(I) ||
        (isa<TruncInst>(I) && isWide(First)))
      return words(First, isa<SExtInst>(I));
    if (isa<PHINode>(I))
      return {B.CreatePHI(word(), 2), B.CreatePHI(highType(&I), 2)};
    if (isa<SelectInst>(I)) {
      Halves X = split(I.getOperand(1));
      Halves Y = split(I.getOperand(2));
      return {B.CreateSelect(First, X.Low, Y.Low),
              B.CreateSelect(First, X.High, Y.High)};
    }
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      Align Alignment = commonAlignment(Load->getAlign(), WordBits / 8);
      return {B.CreateAlignedLoad(word(), First, Alignment),
              B.CreateAlignedLoad(highType(&I), highAddress(First), Alignment)};
    }
    return {};
  }

  bool produce(Instruction &I) {
    auto [Low, High] = compute(I);
    if (Low)
      Parts[&I] = {Low, B.CreateTrunc(High, highType(&I))};
    return Low;
  }

  bool consume(Instruction &I) {
    if (!isa<TruncInst, ICmpInst, StoreInst>(I))
      return false;
    Halves X = split(I.getOperand(0));
    if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      Halves Y = split(I.getOperand(1));
      Value *ByLow =
          B.CreateICmp(Compare->getUnsignedPredicate(), X.Low, Y.Low);
      Value *ByHigh = B.CreateICmp(Compare->getPredicate(), X.High, Y.High);
      I.replaceAllUsesWith(
          B.CreateSelect(B.CreateICmpEQ(X.High, Y.High), ByLow, ByHigh));
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Align Alignment = commonAlignment(Store->getAlign(), WordBits / 8);
      B.CreateAlignedStore(X.Low, I.getOperand(1), Alignment);
      B.CreateAlignedStore(X.High, highAddress(I.getOperand(1)), Alignment);
    } else {
      I.replaceAllUsesWith(B.CreateTrunc(X.Low, I.getType()));
    }
    return true;
  }

  void completePhi(PHINode &Old) {
    Halves New = Parts[&Old];
    for (auto [V, From] : zip(Old.incoming_values(), Old.blocks())) {
      Halves Incoming = split(V);
      cast<PHINode>(New.Low)->addIncoming(Incoming.Low, From);
      cast<PHINode>(New.High)->addIncoming(Incoming.High, From);
    }
  }

  Function &F;
  IRBuilder<> B;
  DenseMap<Value *, Halves> Parts;
};

} // namespace

Error splitIntegers(Kernel &K) { return Splitter(*K.Entry).run(); }

} // namespace gfx::spirv
