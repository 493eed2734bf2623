#include "passes/variables/Sections.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Placeholders.h"
#include "passes/loops/Marks.h"
#include "passes/variables/Polynomial.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

enum class Side { Before, Inside, After, Unknown };

/// Whether \p P is negative, or whether it is not, if its symbols are sizes.
bool hasSign(const Polynomial &P, bool Negative) {
  return !(Negative && P.isZero()) && all_of(P.Terms, [&](const auto &Term) {
    return (int64_t(Term.second) < 0) == Negative;
  });
}

bool isWholeObject(const Variable &V) {
  auto *Capture = dyn_cast<Argument>(V.Base);
  auto *Offset = dyn_cast<ConstantInt>(V.Offset);
  auto *Size = dyn_cast<ConstantInt>(V.Size);
  return Capture && Offset && Offset->isZero() && Size && !Size->isZero() &&
         Size->equalsInt(Capture->getDereferenceableBytes());
}

class Anchors {
  const Invariants &Invariant;
  LoopInfo Loops;
  Polynomials Sums;

  Polynomial sumOf(Value *V) {
    return Sums.of(V).value_or(Polynomial::symbol(V));
  }

public:
  explicit Anchors(const Invariants &Invariant)
      : Invariant(Invariant), Loops(Invariant.dominators()),
        Sums(Invariant, Loops, /*Lenient=*/true) {}

  /// Whether an address that is \p Distance from \p V may well move into it.
  bool isClose(const Polynomial &Distance, const Variable &V) {
    std::optional<int64_t> Bytes = Distance.asNumber();
    return Bytes && uint64_t(std::abs(*Bytes)) <
                        uint64_t(sumOf(V.Size).asNumber().value_or(INT64_MAX));
  }

  Side sideOf(Value *Address, const Variable &V) {
    if (isWholeObject(V))
      return Side::Inside;
    Polynomial Gap = sumOf(Address);
    bool Rises = false, Falls = false;
    std::erase_if(Gap.Terms, [&](const auto &Term) {
      if (all_of(Term.first,
                 [&](Value *Symbol) { return Invariant.contains(Symbol); }))
        return false;
      (int64_t(Term.second) < 0 ? Falls : Rises) = true;
      return true;
    });
    Gap = Gap.plus(sumOf(V.Base), -1).plus(sumOf(V.Offset), -1);
    Polynomial PastEnd = Gap.plus(sumOf(V.Size), -1);
    // As a[i - 1] and a[n - k] do, for a[0:n].
    if (hasSign(Gap, /*Negative=*/true))
      return Rises && isClose(Gap, V) ? Side::Unknown : Side::Before;
    if (hasSign(PastEnd, /*Negative=*/false))
      return Falls && isClose(PastEnd, V) ? Side::Unknown : Side::After;
    return Gap.asNumber() || hasSign(PastEnd, /*Negative=*/true)
               ? Side::Inside
               : Side::Unknown;
  }

  bool precedes(const Variable &First, const Variable &Second) {
    return hasSign(sumOf(First.Offset).plus(sumOf(Second.Offset), -1),
                   /*Negative=*/true);
  }

  bool isFixed(Value *Address) const { return Invariant.contains(Address); }

  /// Whether \p Address is fixed, or moves steadily with the space's indices.
  bool isRegular(Value *Address) {
    SmallVector<Value *> Varying = Sums.variablesOf(sumOf(Address));
    return Invariant.contains(Address) ||
           (!Varying.empty() && all_of(Varying, IsaPred<Argument>));
  }
};

bool isLoad(Use *U) { return isa<LoadInst>(U->getUser()); }

bool isStore(Use *U) {
  return isa<StoreInst>(U->getUser()) && U->getOperandNo() == 1;
}

bool onlyReads(Use *U) {
  ScalarAccesses Reached = accessesOf(U);
  return isLoad(U) || (!Reached.empty() && all_of(Reached, IsaPred<LoadInst>));
}

/// Whether \p U can be part of the work on \p V. A sum is never only read, nor
/// only written.
bool suits(Use *U, ArrayRef<Use *> All, const Variable &V) {
  auto HasTwin = [&](bool (*IsKind)(Use *)) {
    return any_of(All, [&](Use *Other) {
      return IsKind(Other) && isSameExpression(*Other, *U);
    });
  };
  bool Accumulates = is_contained({GFX_OP_ADD, GFX_OP_MUL, GFX_OP_XOR}, V.Op);
  if (placeholderKind(U->getUser()) != Placeholder::None)
    return false;
  if (V.Op == GFX_OP_PRIVATE)
    return true;
  if (onlyReads(U))
    return HasTwin([](Use *Other) { return !onlyReads(Other); });
  if (isStore(U) && Accumulates && V.Type != GFX_TYPE_U8)
    return HasTwin([](Use *Other) { return !isStore(Other); });
  return true;
}

/// \p Parts all have one base.
void assignWithin(ArrayRef<Variable *> Parts, Function &F, Anchors &Where) {
  SmallVector<Use *, 0> All = usesThrough(F, Parts.front()->Base);
  SmallVector<Use *> Comparisons;
  for (Use *U : All) {
    if (isa<ICmpInst, PtrToIntInst>(U->getUser())) {
      Comparisons.push_back(U);
      continue;
    }
    // Where lengths are not known, several may do. The nearest start wins.
    auto Find = [&](Side Wanted) {
      Variable *Best = nullptr;
      for (Variable *V : Parts)
        if (Where.sideOf(*U, *V) == Wanted && suits(U, All, *V) &&
            (!Best || (Wanted == Side::Before ? Where.precedes(*V, *Best)
                                              : Where.precedes(*Best, *V))))
          Best = V;
      return Best;
    };
    Variable *Home = Find(Side::Inside);
    bool IsGuessed = !Home;
    if (!Home)
      Home = Find(Side::Unknown);
    // As in bins[k], where k starts at the section's first element, or f(bins).
    if (!Home && !(isDirect(U) && Where.isRegular(*U)))
      Home = Find(Side::Before);
    if (Home) {
      Home->Uses.push_back(U);
      // A call that is given the whole array is taken at the clause's word.
      Home->IsGuessed |=
          IsGuessed && (isDirect(U) || !isa<CallBase>(U->getUser()));
    } else if (!onlyReads(U) && !Where.isFixed(*U)) {
      for (Variable *V : Parts)
        V->HasRovingNeighbour = true;
    }
  }
  // Otherwise they come to compare the host's addresses, which all sides share.
  for (Variable *V : Parts) {
    V->IsAlone =
        !V->Uses.empty() && V->Uses.size() + Comparisons.size() == All.size();
    if (V->IsAlone)
      append_range(V->Uses, Comparisons);
  }
}

} // namespace

SmallVector<Use *, 0> usesThrough(Function &F, Value *Base) {
  SmallVector<Use *, 0> Uses;
  for (Instruction &I : instructions(F))
    if (!isa<GetElementPtrInst>(I) && !asCallTo(&I, marker::Variable))
      for (Use &U : I.operands())
        if (U->getType()->isPointerTy() && stripSteps(U) == Base)
          Uses.push_back(&U);
  return Uses;
}

bool isDirect(Use *U) {
  return isLoad(U) || isStore(U) || isa<MemIntrinsic>(U->getUser()) ||
         (isa<AtomicRMWInst, AtomicCmpXchgInst>(U->getUser()) &&
          U->getOperandNo() == 0);
}

ScalarAccesses accessesOf(ArrayRef<Use *> Uses) {
  SetVector<Use *> Reached(Uses.begin(), Uses.end());
  ScalarAccesses Found;
  for (unsigned Index = 0; Index < Reached.size(); ++Index) {
    auto *I = cast<Instruction>(Reached[Index]->getUser());
    if (isa<PHINode, SelectInst, GetElementPtrInst>(I))
      for (Use &Next : I->uses())
        Reached.insert(&Next);
    else if (isPlain(*I) && isDirect(Reached[Index]))
      Found.push_back(I);
    else if (!isa<ICmpInst>(I))
      return {};
  }
  return Found;
}

void assignUses(Function &F, ArrayRef<Variable *> Declared) {
  MapVector<Value *, SmallVector<Variable *>> ByBase;
  for (Variable *V : Declared)
    ByBase[V->Base].push_back(V);
  Invariants Invariant(F);
  Anchors Where(Invariant);
  for (const auto &[Base, Parts] : ByBase)
    assignWithin(Parts, F, Where);
}

void rebase(ArrayRef<Use *> Uses, Value *NewBase) {
  for (Use *U : Uses) {
    auto *At = cast<Instruction>(U->getUser());
    if (auto *Phi = dyn_cast<PHINode>(At))
      At = Phi->getIncomingBlock(*U)->getTerminator();
    SmallVector<GEPOperator *> Steps;
    for (Value *V = *U; auto *Step = dyn_cast<GEPOperator>(V);
         V = Step->getPointerOperand())
      Steps.push_back(Step);
    // These are not 'inbounds', since the new base may lie outside its object.
    IRBuilder<> B(At);
    Value *Address = NewBase;
    for (GEPOperator *Step : reverse(Steps))
      Address =
          B.CreateGEP(Step->getSourceElementType(), Address,
                      SmallVector<Value *>(Step->indices()), Step->getName());
    // A phi has one value for each block, however many edges come from it.
    if (auto *Phi = dyn_cast<PHINode>(U->getUser()))
      Phi->setIncomingValueForBlock(At->getParent(), Address);
    U->set(Address);
  }
}

void separateNeighbours(Function &F, ArrayRef<Variable> Variables) {
  MapVector<Value *, SmallVector<const Variable *>> ByBase;
  for (const Variable &V : Variables)
    ByBase[V.Base].push_back(&V);
  for (const auto &[Base, Parts] : ByBase) {
    Invariants Invariant(F);
    Anchors Where(Invariant);
    // By the number of variables that they come after.
    std::map<size_t, SmallVector<Use *>> Sides;
    for (Use *U : usesThrough(F, Base))
      if (isDirect(U))
        Sides[count_if(Parts, [&](const Variable *V) {
          return Where.sideOf(*U, *V) == Side::After;
        })].push_back(U);
    if (Sides.empty())
      continue;
    IRBuilder<> B(F.getContext());
    for (const auto &[Number, Uses] : drop_begin(Sides)) {
      auto *Defined = dyn_cast<Instruction>(Base);
      B.SetInsertPoint(Defined
                           ? *Defined->getInsertionPointAfterDef()
                           : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      rebase(Uses, createPlaceholder(B, Placeholder::Alias, B.getPtrTy(),
                                     {Base, B.getInt32(Number)},
                                     encodeName(sourceName(*Base))));
    }
  }
}

} // namespace gfx
