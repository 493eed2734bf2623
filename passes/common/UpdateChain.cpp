// The steps that every kind of reduction may have.
#include "passes/common/UpdateChain.h"
#include "passes/common/MathFunctions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

std::optional<GfxOp> extremumOf(CmpInst::Predicate Wins) {
  using enum CmpInst::Predicate;
  Wins = CmpInst::getStrictPredicate(Wins);
  if (is_contained({ICMP_SGT, ICMP_UGT, FCMP_OGT, FCMP_UGT}, Wins))
    return GFX_OP_MAX;
  if (is_contained({ICMP_SLT, ICMP_ULT, FCMP_OLT, FCMP_ULT}, Wins))
    return GFX_OP_MIN;
  return std::nullopt;
}

UpdateChain::UpdateChain(Value &Old, function_ref<bool(User *)> Belongs) {
  Members.insert(&Old);
  for (unsigned Next = 0; Next < Members.size(); ++Next)
    for (User *U : Members[Next]->users())
      if (Belongs(U))
        Members.insert(U);
}

bool UpdateChain::reduces(Value *New) {
  return has(New) &&
         all_of(drop_begin(Members),
                [&](Value *V) { return fits(*cast<Instruction>(V)); }) &&
         Op;
}

/// x > best ? x : best, in any of its spellings.
bool UpdateChain::fitsChoice(SelectInst &Select) {
  auto *Compare = dyn_cast<CmpInst>(Select.getCondition());
  if (!Compare || has(Compare->getOperand(0)) == has(Compare->getOperand(1)))
    return false;
  CmpInst::Predicate Wins = Compare->getPredicate();
  Value *Other = Compare->getOperand(0), *Best = Compare->getOperand(1);
  if (has(Other)) {
    std::swap(Other, Best);
    Wins = CmpInst::getSwappedPredicate(Wins);
  }
  auto Chooses = [&](Value *Then, Value *Else) {
    return isSame(Select.getTrueValue(), Then) &&
           isSame(Select.getFalseValue(), Else);
  };
  if (Chooses(Best, Other))
    Wins = CmpInst::getInversePredicate(Wins);
  else if (!Chooses(Other, Best))
    return false;
  if (isa<FCmpInst>(Compare) && Compare->hasNoNaNs())
    Wins = CmpInst::getOrderedPredicate(Wins);
  return extremumOf(Wins) && fits(Extremum{Wins, Other});
}

bool UpdateChain::fitsCall(CallInst &Call) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  if (isMathCall(Call))
    Id = findMathFunction(*Call.getCalledFunction())->Instruction;
  if (Id == Intrinsic::fma || Id == Intrinsic::fmuladd)
    return has(Call.getArgOperand(2)) && is(GFX_OP_ADD);
  auto *Integer = dyn_cast<MinMaxIntrinsic>(&Call);
  if (!Integer && Id != Intrinsic::minnum && Id != Intrinsic::maxnum)
    return false;
  Value *Other = Call.getArgOperand(has(Call.getArgOperand(0)));
  if (Integer)
    return fits(Extremum{Integer->getPredicate(), Other});
  return fits(
      Extremum{Id == Intrinsic::minnum ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT,
               Other, true});
}

bool UpdateChain::fits(Instruction &I) {
  auto Has = [&](Value *V) { return has(V); };
  if (isa<PHINode>(I))
    return all_of(I.operands(), Has);
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return has(Select->getCondition()) ? fitsChoice(*Select)
                                       : all_of(drop_begin(I.operands()), Has);
  if (count_if(I.operands(), Has) != 1)
    return false;
  switch (I.getOpcode()) {
  case Instruction::ICmp:
  case Instruction::FCmp:
    return all_of(I.users(), [&](User *U) {
      return isa<SelectInst>(U) && U->getOperand(0) == &I;
    });
  case Instruction::Sub:
  case Instruction::FSub:
    return has(I.getOperand(0)) && is(GFX_OP_ADD);
  case Instruction::Add:
  case Instruction::FAdd:
    return is(GFX_OP_ADD);
  case Instruction::Mul:
  case Instruction::FMul:
    return is(GFX_OP_MUL);
  case Instruction::And:
    return is(GFX_OP_AND);
  case Instruction::Or:
    return is(GFX_OP_OR);
  case Instruction::Xor:
    return is(GFX_OP_XOR);
  case Instruction::Call:
    return fitsCall(cast<CallInst>(I));
  default:
    return false;
  }
}

} // namespace gfx
