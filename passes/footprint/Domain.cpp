// Narrows a domain by the branches that lead to it.
#include "passes/footprint/Domain.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

/// A condition that takes long to work out is on data, and seldom bounds much.
constexpr int FuelForCondition = 4;

Domain::Domain(Scene &S, BasicBlock &Block, Value *Root)
    : S(S), B(S.B), Block(Block), Root(Root), Known(B), MayRun(B.getTrue()),
      Certain(B.getTrue()) {
  for (unsigned D = 0; D < S.Indices.size(); ++D) {
    Form Index = Known.add({S.Indices[D], {}, {}, /*Counts=*/true});
    Index.Valid = B.CreateICmpSGE(S.Indices[D].Most, B.number(0));
    Forms[S.C.index(D)] = Index;
  }
  enter(Block);
}

/// Walks down the dominator tree to \p Target.
void Domain::enter(BasicBlock &Target) {
  const FunctionAnalyses &Flow = S.Counters.Flow;
  SmallVector<BasicBlock *> Path;
  for (const DomTreeNode *Node = Flow.DT[&Target]; Node; Node = Node->getIDom())
    Path.push_back(Node->getBlock());

  for (size_t Step = Path.size() - 1; Step > 0; --Step) {
    BasicBlock *Above = Path[Step], *Next = Path[Step - 1];
    const Loop *Left = Flow.LI.getLoopFor(Above);
    bool AlwaysFollows = Flow.PDT.dominates(Next, Above);
    const Loop *Entered =
        Flow.LI.isLoopHeader(Next) ? Flow.LI.getLoopFor(Next) : nullptr;
    BasicBlock *Only =
        Entered ? Entered->getLoopPredecessor() : Next->getSinglePredecessor();
    // The test that ends a loop says little about the code after it.
    if (Only == Above && isa<BranchInst, SwitchInst>(Above->getTerminator()) &&
        !(Left && !Left->contains(Next)))
      assume(Guards::onEdge(*Above, *Next));
    else if (!AlwaysFollows)
      doubt();
    // A loop that can end early may not get this far even once.
    if (Left && Left->contains(Next) && !S.Counters.repeatsOf(Left).IsExact)
      doubt();
  }
}

void Domain::assume(const Guards &Conditions) {
  for (const Guard &G : Conditions.Known)
    assume(G);
  for (auto [Condition, Outcome] : Conditions.Others) {
    if (!S.Invariant.contains(Condition)) {
      doubt();
      continue;
    }
    Value *Holds = S.Evaluate.get(Condition);
    MayRun = B.CreateAnd(MayRun, Outcome ? Holds : B.CreateNot(Holds));
  }
}

void Domain::assume(Guard G) {
  ++S.Steps;
  if (Depth == 0)
    S.Fuel = FuelForCondition;
  if (S.Invariant.contains(G.Left) && S.Invariant.contains(G.Right)) {
    Value *Left = S.Evaluate.get(G.Left);
    MayRun = B.CreateAnd(
        MayRun, B.CreateICmp(G.Predicate, Left, S.Evaluate.get(G.Right)));
    return;
  }
  if (ICmpInst::isGT(G.Predicate) || ICmpInst::isGE(G.Predicate))
    G = {CmpInst::getSwappedPredicate(G.Predicate), G.Right, G.Left};
  bool Unsigned = CmpInst::isUnsigned(G.Predicate);
  Form Left = exactFormOf(G.Left, /*Signed=*/true);
  Form Right = exactFormOf(G.Right, /*Signed=*/true);
  // Below a number that is not negative, unsigned means from zero as well.
  if (Unsigned) {
    Extreme Least = Known.least(Right);
    Left.Valid = B.all(
        {Left.Valid, Least.Valid, B.CreateICmpSGE(Least.Number, B.number(0))});
    assumeNonNegative(Left);
  }

  Form Gap = B.add(Right, Left, B.number(-1));
  if (G.Predicate == CmpInst::ICMP_NE)
    return assumeNonZero(Gap);
  assumeNonNegative(ICmpInst::isLT(G.Predicate) ? B.add(Gap, -1) : Gap);
  if (G.Predicate == CmpInst::ICMP_EQ)
    assumeNonNegative(B.add(Left, Right, B.number(-1)));
}

void Domain::assumeNonNegative(const Form &F) {
  // What holds everywhere in any case takes nothing away.
  Extreme Least = Known.least(F);
  Value *IsIdle =
      B.CreateAnd(Least.Valid, B.CreateICmpSGE(Least.Number, B.number(0)));
  if (match(IsIdle, m_One()))
    return;
  Value *IsUnderstood = B.getFalse();
  auto *Factor = F.Factors.empty()
                     ? nullptr
                     : dyn_cast<ConstantInt>(F.Factors.rbegin()->second);

  if (F.Factors.empty()) {
    MayRun = B.CreateAnd(MayRun, B.CreateOr(IsIdle, B.CreateNot(F.Valid)));
    IsUnderstood = F.Valid;
  } else if (Factor && F.Factors.size() == 1 &&
             !Factor->isMinValue(/*IsSigned=*/true)) {
    Atom &Only = Known[F.Factors.begin()->first];
    Value *Reach =
        B.floorDivide(F.Constant, B.number(std::abs(Factor->getSExtValue())));
    Value *Valid =
        B.CreateAnd(F.Valid, B.CreateICmpNE(Reach, B.number(INT64_MIN)));
    Range &Limits = Only.Limits;
    if (Factor->isNegative())
      Limits.Most =
          B.CreateSelect(Valid, B.min(Limits.Most, Reach), Limits.Most);
    else
      Limits.Least = B.CreateSelect(
          Valid, B.max(Limits.Least, B.CreateNeg(Reach)), Limits.Least);
    MayRun = B.CreateAnd(MayRun, B.CreateICmpSLE(Limits.Least, Limits.Most));
    if (Only.Counts && Only.Upper.empty() && Only.Lower.empty())
      IsUnderstood = Valid;
  } else if (Factor && (Factor->isOne() || Factor->isMinusOne())) {
    Form Rest = F;
    unsigned Last = Rest.Factors.extract(std::prev(Rest.Factors.end())).key();
    if (Factor->isOne())
      Known[Last].Lower.push_back(
          B.add(B.constant(B.number(0)), Rest, B.number(-1)));
    else
      Known[Last].Upper.push_back(Rest);
  }
  Certain = B.CreateAnd(Certain, B.CreateOr(IsUnderstood, IsIdle));
}

void Domain::assumeNonZero(const Form &F) {
  auto *Factor = F.Factors.size() == 1
                     ? dyn_cast<ConstantInt>(F.Factors.begin()->second)
                     : nullptr;
  if (!Factor || !(Factor->isOne() || Factor->isMinusOne()))
    return doubt();
  Atom &Only = Known[F.Factors.begin()->first];
  Range &Limits = Only.Limits;
  Value *Hole = Factor->isOne() ? B.CreateNeg(F.Constant) : F.Constant;
  Value *IsInside = B.CreateAnd(B.CreateICmpSGT(Hole, Limits.Least),
                                B.CreateICmpSLT(Hole, Limits.Most));
  Value *IsAll = B.all({F.Valid, B.CreateICmpEQ(Hole, Limits.Least),
                        B.CreateICmpEQ(Hole, Limits.Most)});
  auto Step = [&](Value *End) {
    return B.CreateZExt(
        B.all({F.Valid, B.CreateNot(IsAll), B.CreateICmpEQ(Hole, End)}),
        B.getInt64Ty());
  };
  Limits = {B.CreateAdd(Limits.Least, Step(Limits.Least)),
            B.CreateSub(Limits.Most, Step(Limits.Most))};
  MayRun = B.CreateAnd(MayRun, B.CreateNot(IsAll));
  if (!Only.Counts || !Only.Upper.empty() || !Only.Lower.empty())
    return doubt();
  Certain = B.all({Certain, F.Valid, B.CreateNot(IsInside)});
}

} // namespace gfx
