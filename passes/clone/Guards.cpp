#include "passes/clone/Guards.h"
#include "passes/clone/Accesses.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

/// Whether \p V is a one-to-one function of \p Index.
bool identifies(Value *V, Value *Index, FixedTest IsFixed) {
  while (V != Index) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return false;
    // A control variable of 32 bits does not wrap; a narrower copy of it does.
    if (isa<SExtInst, ZExtInst>(I) ||
        (isa<TruncInst>(I) && I->getType()->getScalarSizeInBits() >= 32)) {
      V = I->getOperand(0);
      continue;
    }
    if (!is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      I->getOpcode()))
      return false;
    bool FirstIsFixed = IsFixed(I->getOperand(0));
    if (FirstIsFixed == IsFixed(I->getOperand(1)))
      return false;
    V = I->getOperand(FirstIsFixed);
    // The index itself is multiplied by the loop's step, which is not zero.
    auto *Factor = dyn_cast<ConstantInt>(I->getOperand(!FirstIsFixed));
    if (I->getOpcode() == Instruction::Mul && V != Index &&
        !(Factor && !Factor->isZero() && I->hasNoSignedWrap()))
      return false;
  }
  return true;
}

} // namespace

void Guards::assume(Value *Condition, bool Outcome) {
  Value *Left, *Right;
  if (auto *Compare = dyn_cast<ICmpInst>(Condition)) {
    Known.push_back(
        {Outcome ? Compare->getPredicate() : Compare->getInversePredicate(),
         Compare->getOperand(0), Compare->getOperand(1)});
  } else if (match(Condition, m_Not(m_Value(Left)))) {
    assume(Left, !Outcome);
  } else if (Outcome
                 ? match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)))
                 : match(Condition,
                         m_LogicalOr(m_Value(Left), m_Value(Right)))) {
    assume(Left, Outcome);
    assume(Right, Outcome);
  } else {
    Others.emplace_back(Condition, Outcome);
  }
}

/// LLVM makes a switch of 'i == 0 || i == 99'.
static void assumeCase(Guards &Result, SwitchInst &Switch, BasicBlock &To) {
  Value *Tested = Switch.getCondition();
  if (ConstantInt *Only = Switch.findCaseDest(&To))
    return Result.Known.push_back({CmpInst::ICMP_EQ, Tested, Only});
  // The cases that lead here are a choice, of which nothing is made.
  if (Switch.getDefaultDest() != &To)
    Result.Others.emplace_back(&Switch, true);
  for (auto Case : Switch.cases())
    if (Case.getCaseSuccessor() != &To)
      Result.Known.push_back({CmpInst::ICMP_NE, Tested, Case.getCaseValue()});
}

static void assumeEdge(Guards &Result, BasicBlock &From, BasicBlock &To) {
  auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (Branch && !all_equal(successors(Branch)))
    Result.assume(Branch->getCondition(), Branch->getSuccessor(0) == &To);
  else if (auto *Switch = dyn_cast<SwitchInst>(From.getTerminator()))
    assumeCase(Result, *Switch, To);
}

Guards Guards::onEdge(BasicBlock &From, BasicBlock &To) {
  Guards Result;
  assumeEdge(Result, From, To);
  return Result;
}

Guards Guards::into(BasicBlock &From, BasicBlock &To, const LoopInfo &Loops) {
  Guards Result;
  for (BasicBlock *Above = &From, *Next = &To;
       Above && Loops.getLoopFor(Above) == Loops.getLoopFor(&To);
       Next = std::exchange(Above, Above->getSinglePredecessor()))
    assumeEdge(Result, *Above, *Next);
  return Result;
}

Guards Guards::of(BasicBlock &Block, const DominatorTree &DT) {
  Guards Result;
  for (const DomTreeNode *Node = DT[&Block]; Node && Node->getIDom();
       Node = Node->getIDom()) {
    BasicBlock *Above = Node->getIDom()->getBlock();
    auto *Branch = dyn_cast<BranchInst>(Above->getTerminator());
    if (!Branch || Branch->isUnconditional())
      continue;
    for (unsigned Side : {0, 1})
      if (DT.dominates({Above, Branch->getSuccessor(Side)}, &Block))
        Result.assume(Branch->getCondition(), Side == 0);
  }
  return Result;
}

bool runInOneIteration(ArrayRef<Instruction *> Group, Value *Index,
                       FixedTest IsFixed, const DominatorTree &DT) {
  auto PinsOf = [&](Instruction *I) {
    SmallVector<Guard> Pins;
    for (Guard G : Guards::of(*I->getParent(), DT).Known) {
      if (IsFixed(G.Left))
        std::swap(G.Left, G.Right);
      if (G.Predicate == CmpInst::ICMP_EQ && IsFixed(G.Right) &&
          identifies(G.Left, Index, IsFixed))
        Pins.push_back(G);
    }
    return Pins;
  };
  return any_of(PinsOf(Group.front()), [&](const Guard &First) {
    return all_of(drop_begin(Group), [&](Instruction *I) {
      return any_of(PinsOf(I), [&](const Guard &G) {
        return isSameExpression(G.Left, First.Left) &&
               isSameExpression(G.Right, First.Right);
      });
    });
  });
}

} // namespace gfx
