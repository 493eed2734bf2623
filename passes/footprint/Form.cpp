#include "passes/footprint/Form.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

Arithmetic::Arithmetic(BasicBlock &Block)
    : IRBuilder(&Block, InstSimplifyFolder(Block.getDataLayout())) {}

Value *Arithmetic::min(Value *A, Value *B) {
  return CreateSelect(CreateICmpSLT(A, B), A, B);
}

Value *Arithmetic::max(Value *A, Value *B) {
  return CreateSelect(CreateICmpSGT(A, B), A, B);
}

Value *Arithmetic::all(ArrayRef<Value *> Conditions) {
  Value *All = getTrue();
  for (Value *Condition : Conditions)
    All = CreateAnd(Condition, All);
  return All;
}

Value *Arithmetic::floorDivide(Value *Dividend, Value *Divisor) {
  Value *RoundedUp = CreateICmpSLT(CreateSRem(Dividend, Divisor), number(0));
  return CreateSub(CreateSDiv(Dividend, Divisor),
                   CreateZExt(RoundedUp, getInt64Ty()));
}

Value *Arithmetic::apply(Instruction::BinaryOps Op, Value *A, Value *B,
                         Value **Valid) {
  bool Adds = Op == Instruction::Add;
  auto IsHarmless = [&](Value *V) {
    return match(V, m_Zero()) || (!Adds && match(V, m_One()));
  };
  if (!Valid || IsHarmless(A) || IsHarmless(B))
    return CreateBinOp(Op, A, B);

  const APInt *X, *Y;
  if (match(A, m_APInt(X)) && match(B, m_APInt(Y))) {
    bool Overflows;
    APInt Result = Adds ? X->sadd_ov(*Y, Overflows) : X->smul_ov(*Y, Overflows);
    *Valid = Overflows ? getFalse() : *Valid;
    return getInt(Result);
  }
  Value *Pair = CreateBinaryIntrinsic(Adds ? Intrinsic::sadd_with_overflow
                                           : Intrinsic::smul_with_overflow,
                                      A, B);
  *Valid = CreateAnd(CreateNot(CreateExtractValue(Pair, 1)), *Valid);
  return CreateExtractValue(Pair, 0);
}

Form Arithmetic::combine(Form A, const Form &B, Value *Times, bool Checked) {
  A.Valid = CreateAnd(A.Valid, B.Valid);
  Value **Valid = Checked ? &A.Valid : nullptr;
  auto Sum = [&](Value *Old, Value *More) {
    return apply(Instruction::Add, Old,
                 apply(Instruction::Mul, More, Times, Valid), Valid);
  };
  A.Constant = Sum(A.Constant, B.Constant);
  for (auto [Atom, Factor] : B.Factors) {
    Value *&Own = A.Factors.try_emplace(Atom, number(0)).first->second;
    Own = Sum(Own, Factor);
    if (match(Own, m_Zero()))
      A.Factors.erase(Atom);
  }
  return A;
}

Form Arithmetic::addWrapping(Form A, const Form &B, Value *Times) {
  return combine(std::move(A), B, Times, /*Checked=*/false);
}

Form Arithmetic::add(Form A, const Form &B, Value *Times) {
  return combine(std::move(A), B, Times, /*Checked=*/true);
}

} // namespace gfx
