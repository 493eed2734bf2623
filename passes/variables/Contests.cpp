#include "passes/variables/Contests.h"
#include "passes/common/UpdateChain.h"
#include "passes/loops/ForCall.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

class ContestMatcher {
  /// What is computed from the scalars' old values, and what of it is in order.
  SetVector<Value *> Dependent;
  SmallPtrSet<Value *, 16> Explained;
  /// Values that the best and a companion have at the same time.
  DenseSet<std::pair<Value *, Value *>> Pairs;
  std::optional<CmpInst::Predicate> Wins;

  void addDependents(Value *Old) {
    unsigned Index = Dependent.size();
    for (Dependent.insert(Old); Index < Dependent.size(); ++Index)
      for (User *U : Dependent[Index]->users())
        Dependent.insert(U);
  }

  /// Whether \p Test has \p Outcome just if \p New beats \p Old, after guards.
  bool isComparison(Value *Test, bool Outcome, Value *New, Value *Old) {
    Explained.insert(Test);
    Value *Guard, *Rest;
    if (match(Test, m_Not(m_Value(Rest))))
      return isComparison(Rest, !Outcome, New, Old);
    if (Outcome ? match(Test, m_LogicalAnd(m_Value(Guard), m_Value(Rest)))
                : match(Test, m_LogicalOr(m_Value(Guard), m_Value(Rest))))
      return !Dependent.contains(Guard) &&
             isComparison(Rest, Outcome, New, Old);
    auto *Compare = dyn_cast<CmpInst>(Test);
    if (!Compare || !is_contained(Compare->operands(), New) ||
        !is_contained(Compare->operands(), Old))
      return false;
    CmpInst::Predicate Found = Compare->getOperand(0) == New
                                   ? Compare->getPredicate()
                                   : Compare->getSwappedPredicate();
    if (!Outcome)
      Found = CmpInst::getInversePredicate(Found);
    if (isa<FCmpInst>(Compare) && Compare->hasNoNaNs())
      Found = CmpInst::getOrderedPredicate(Found);
    // A NaN that wins would discard all that came before it.
    return extremumOf(Found) && !CmpInst::isUnordered(Found) &&
           Wins.emplace(Wins.value_or(Found)) == Found;
  }

  bool areInStep(SelectInst &Best, SelectInst &Other) {
    Value *Test = Best.getCondition();
    if (Test != Other.getCondition())
      return false;
    if (!Dependent.contains(Test))
      return areInStep(Best.getTrueValue(), Other.getTrueValue()) &&
             areInStep(Best.getFalseValue(), Other.getFalseValue());
    const bool TakesOnTrue = Dependent.contains(Best.getFalseValue());
    const unsigned New = TakesOnTrue ? 1 : 2, Old = TakesOnTrue ? 2 : 1;
    return !Dependent.contains(Best.getOperand(New)) &&
           !Dependent.contains(Other.getOperand(New)) &&
           isComparison(Test, TakesOnTrue, Best.getOperand(New),
                        Best.getOperand(Old)) &&
           areInStep(Best.getOperand(Old), Other.getOperand(Old));
  }

  bool areInStep(Value *Best, Value *Other) {
    Explained.insert(Best);
    Explained.insert(Other);
    if (!Pairs.insert({Best, Other}).second)
      return true;
    if (isa<SelectInst>(Best) && isa<SelectInst>(Other))
      return areInStep(*cast<SelectInst>(Best), *cast<SelectInst>(Other));
    auto *First = dyn_cast<PHINode>(Best), *Second = dyn_cast<PHINode>(Other);
    return First && Second && First->getParent() == Second->getParent() &&
           all_of(First->blocks(), [&](BasicBlock *From) {
             return areInStep(First->getIncomingValueForBlock(From),
                              Second->getIncomingValueForBlock(From));
           });
  }

public:
  std::optional<Contest> run(ArrayRef<ScalarEnds> Scalars, unsigned Number) {
    const ScalarEnds &Best = Scalars[Number];
    addDependents(Best.Enter);
    SmallVector<unsigned, 2> Members{Number};
    for (auto [Index, Other] : enumerate(Scalars))
      if (Index != Number && Dependent.contains(Other.Leave))
        Members.push_back(Index);
    for (unsigned Index : Members) {
      if (!Scalars[Index].Enter ||
          !fitsInRegister(Scalars[Index].Enter->getType()))
        return std::nullopt;
      addDependents(Scalars[Index].Enter);
      Explained.insert(Scalars[Index].Leave);
    }
    for (unsigned Index : drop_begin(Members)) {
      Pairs.clear();
      Pairs.insert({Best.Enter, Scalars[Index].Enter});
      if (!areInStep(Best.Leave->getOperand(0),
                     Scalars[Index].Leave->getOperand(0)))
        return std::nullopt;
    }
    if (!Wins || Best.Enter->getType()->isPointerTy() ||
        !all_of(Dependent, [&](Value *V) { return Explained.contains(V); }))
      return std::nullopt;
    return Contest{*Wins, Members};
  }
};

} // namespace

SmallVector<Contest, 0> findContests(ArrayRef<ScalarEnds> Scalars) {
  SmallVector<Contest, 0> Found;
  for (auto [Number, Each] : enumerate(Scalars))
    if (Each.Enter && Each.Leave)
      if (std::optional<Contest> One = ContestMatcher().run(Scalars, Number))
        Found.push_back(*One);
  return Found;
}

} // namespace gfx
