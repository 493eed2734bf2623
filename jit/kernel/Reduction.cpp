// The identity and the combining step of each reduction operator.
#include "jit/kernel/Reduction.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gfx {

static std::optional<GfxOp> parseOp(StringRef Name) {
  return StringSwitch<std::optional<GfxOp>>(Name)
      .Case("private", GFX_OP_PRIVATE)
      .Case("add", GFX_OP_ADD)
      .Case("mul", GFX_OP_MUL)
      .Case("and", GFX_OP_AND)
      .Case("or", GFX_OP_OR)
      .Case("xor", GFX_OP_XOR)
      .Case("land", GFX_OP_LOGICAL_AND)
      .Case("lor", GFX_OP_LOGICAL_OR)
      .Case("min", GFX_OP_MIN)
      .Case("max", GFX_OP_MAX)
      .Case("fmin", GFX_OP_FMIN)
      .Case("fmax", GFX_OP_FMAX)
      .Case("record", GFX_OP_RECORD)
      .Default(std::nullopt);
}

static Type *parseType(StringRef Name, LLVMContext &Context) {
  if (Name == "f32")
    return Type::getFloatTy(Context);
  if (Name == "f64")
    return Type::getDoubleTy(Context);
  unsigned Bits = 0;
  if (!(Name.consume_front("i") || Name.consume_front("u")) ||
      Name.getAsInteger(10, Bits) || !is_contained({8U, 16U, 32U, 64U}, Bits))
    return nullptr;
  return Type::getIntNTy(Context, Bits);
}

std::optional<Reduction> Reduction::parse(StringRef Text,
                                          LLVMContext &Context) {
  auto [OpName, Rest] = Text.split(' ');
  auto [TypeName, CountText] = Rest.split(' ');
  std::optional<GfxOp> Op = parseOp(OpName);
  Type *Element = parseType(TypeName, Context);
  uint32_t Count = 0;
  if (!Op || !Element || CountText.getAsInteger(10, Count))
    return std::nullopt;
  bool Mismatched =
      Element->isIntegerTy()
          ? is_contained({GFX_OP_FMIN, GFX_OP_FMAX}, *Op)
          : is_contained({GFX_OP_AND, GFX_OP_OR, GFX_OP_XOR}, *Op);
  if (Mismatched || (Op == GFX_OP_RECORD &&
                     (TypeName != "u64" || Count <= GFX_RECORD_KEY_WORDS)))
    return std::nullopt;
  return Reduction{*Op, Element, TypeName.starts_with("i"), Count};
}

static Constant *floatIdentity(GfxOp Op, Type *Ty) {
  switch (Op) {
  case GFX_OP_ADD:
    return ConstantFP::getNegativeZero(Ty);
  case GFX_OP_MUL:
  case GFX_OP_LOGICAL_AND:
    return ConstantFP::get(Ty, 1);
  case GFX_OP_MIN:
  case GFX_OP_MAX:
    return ConstantFP::getInfinity(Ty, /*Negative=*/Op == GFX_OP_MAX);
  case GFX_OP_FMIN:
  case GFX_OP_FMAX:
    return ConstantFP::getQNaN(Ty);
  default:
    return ConstantFP::getZero(Ty);
  }
}

Constant *Reduction::identity() const {
  if (Element->isFloatingPointTy())
    return floatIdentity(Op, Element);
  unsigned Bits = Element->getIntegerBitWidth();
  switch (Op) {
  case GFX_OP_MUL:
  case GFX_OP_LOGICAL_AND:
    return ConstantInt::get(Element, 1);
  case GFX_OP_AND:
  case GFX_OP_RECORD:
    return Constant::getAllOnesValue(Element);
  case GFX_OP_MIN:
    return ConstantInt::get(Element, Signed ? APInt::getSignedMaxValue(Bits)
                                            : APInt::getMaxValue(Bits));
  case GFX_OP_MAX:
    return ConstantInt::get(Element, Signed ? APInt::getSignedMinValue(Bits)
                                            : APInt::getZero(Bits));
  default:
    return Constant::getNullValue(Element);
  }
}

Value *Reduction::combine(IRBuilder<> &B, Value *Total, Value *Part) const {
  bool Float = Element->isFloatingPointTy();
  auto IsTrue = [&](Value *V) {
    return Float ? B.CreateFCmpUNE(V, ConstantFP::getZero(Element))
                 : B.CreateIsNotNull(V);
  };
  auto FromTruth = [&](Value *V) {
    return Float ? B.CreateUIToFP(V, Element) : B.CreateZExt(V, Element);
  };
  auto IsLess = [&](Value *Left, Value *Right) {
    if (Float)
      return B.CreateFCmpOLT(Left, Right);
    return Signed ? B.CreateICmpSLT(Left, Right) : B.CreateICmpULT(Left, Right);
  };

  switch (Op) {
  case GFX_OP_ADD:
    return Float ? B.CreateFAdd(Total, Part) : B.CreateAdd(Total, Part);
  case GFX_OP_MUL:
    return Float ? B.CreateFMul(Total, Part) : B.CreateMul(Total, Part);
  case GFX_OP_AND:
    return B.CreateAnd(Total, Part);
  case GFX_OP_OR:
    return B.CreateOr(Total, Part);
  case GFX_OP_XOR:
    return B.CreateXor(Total, Part);
  case GFX_OP_LOGICAL_AND:
  case GFX_OP_LOGICAL_OR: {
    Value *Left = IsTrue(Total);
    Value *Right = IsTrue(Part);
    return FromTruth(Op == GFX_OP_LOGICAL_AND ? B.CreateAnd(Left, Right)
                                              : B.CreateOr(Left, Right));
  }
  case GFX_OP_MIN:
  case GFX_OP_RECORD:
    return B.CreateSelect(IsLess(Part, Total), Part, Total);
  case GFX_OP_MAX:
    return B.CreateSelect(IsLess(Total, Part), Part, Total);
  case GFX_OP_FMIN:
    return B.CreateMinNum(Total, Part);
  case GFX_OP_FMAX:
    return B.CreateMaxNum(Total, Part);
  default:
    llvm_unreachable("parse() gives no other operator");
  }
}

} // namespace gfx
