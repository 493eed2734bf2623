#include "passes/variables/Declarations.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Placeholders.h"
#include "passes/loops/Marks.h"
#include "passes/variables/Sections.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

bool needsMemory(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && (isa<PHINode>(I) || placeholderKind(I) != Placeholder::None ||
               any_of(I->operands(), needsMemory));
}

bool storesTruthValue(Instruction *Store) {
  Value *Stored = Store->getOperand(0);
  return Stored->getType()->isIntegerTy(8) &&
         computeKnownBits(Stored, Store->getDataLayout())
                 .countMaxActiveBits() <= 1;
}

} // namespace

Declarations::Declarations(Function &Clone)
    : F(Clone), Loops(DominatorTree(Clone)) {
  Invariants Invariant(F);
  std::multimap<unsigned, CallBase *> ByDepth;
  for (CallBase *Marker : callsTo(F, marker::Variable))
    ByDepth.emplace(Loops.getLoopDepth(Marker->getParent()), Marker);
  for (CallBase *Marker : make_second_range(ByDepth))
    read(*Marker, Invariant);
  SmallVector<Variable *> Sections;
  for (Declaration &D : All)
    Sections.push_back(&D.Section);
  assignUses(F, Sections);
  for (const Declaration &D : All)
    if (D.Section.Uses.empty())
      accountFor(D, Invariant);
}

/// No access starts in \p Unused, so one that starts elsewhere may reach it.
void Declarations::accountFor(const Declaration &Unused,
                              const Invariants &Invariant) {
  const Variable &Own = Unused.Section;
  auto IsSame = [&](const Declaration &D) {
    return !D.Section.Uses.empty() && D.Section.Base == Own.Base &&
           isSameExpression(D.Section.Offset, Own.Offset) &&
           isSameExpression(D.Section.Size, Own.Size);
  };
  if (any_of(All, IsSame))
    return;
  auto Refuse = [&] {
    if (!Fault)
      Fault = {"it cannot be told which part of " + quoted(Own.Base) +
                   " an index leads to",
               Place::of(*Unused.Marker),
               "declare one section that holds all that the index reaches"};
  };
  if (Own.HasRovingNeighbour)
    return Refuse();
  for (Declaration &Other : All) {
    Variable &Near = Other.Section;
    if (Near.Base != Own.Base ||
        Loops.getLoopFor(Other.Marker->getParent()) !=
            Loops.getLoopFor(Unused.Marker->getParent()) ||
        all_of(Near.Uses, [&](Use *U) { return Invariant.contains(*U); }))
      continue;
    const APInt *Begin, *Size, *Next, *More;
    bool AreFixed =
        match(Near.Offset, m_APInt(Begin)) && match(Near.Size, m_APInt(Size)) &&
        match(Own.Offset, m_APInt(Next)) && match(Own.Size, m_APInt(More));
    if (AreFixed && Next->sge(*Begin) && Next->sle(*Begin + *Size) &&
        Near.Op == Own.Op && Near.Type == Own.Type) {
      Near.Size = ConstantInt::get(
          F.getContext(), APIntOps::smax(*Size, *Next + *More - *Begin));
      Other.IsOneElement = false;
    } else {
      Refuse();
    }
  }
}

void Declarations::read(CallBase &Marker, Invariants &Invariant) {
  Value *Address = Marker.getArgOperand(marker::VariableBase);
  auto Refuse = [&](const Twine &Reason, const Twine &Note) {
    if (!Fault)
      Fault = {Reason.str(), Place::of(Marker), Note.str()};
  };
  if (!all_of(Marker.args(), [&](Value *V) { return Invariant.contains(V); })) {
    // What an inner loop declares may belong to one iteration around it.
    if (!Loops.getLoopFor(Marker.getParent()) &&
        !all_of(findRoots(Address, Invariant), isLocal))
      Refuse("the place or the length of " + quoted(Address) +
                 " may change while it runs",
             "work them out before the loop, and name the results here");
    return;
  }
  auto *Op = dyn_cast<ConstantInt>(Marker.getArgOperand(marker::VariableOp));
  auto *Type =
      dyn_cast<ConstantInt>(Marker.getArgOperand(marker::VariableType));
  if (!Op || !Type ||
      (!Op->equalsInt(GFX_OP_PRIVATE) && Type->equalsInt(GFX_TYPE_OTHER)))
    return Refuse("the reduction " + quoted(Address) +
                      " is not an integer, a float or a double",
                  "it is declared here");

  IRBuilder<> B(F.getEntryBlock().getTerminator());
  Evaluator Ahead(Invariant, B);
  auto Bytes = [&](unsigned Operand) {
    return B.CreateMul(Ahead.get(Marker.getArgOperand(Operand)),
                       Ahead.get(Marker.getArgOperand(marker::VariableSize)));
  };
  Value *Base = Ahead.get(Address), *Offset = Bytes(marker::VariableFirst);
  for (; auto *Step = dyn_cast<GEPOperator>(Base);
       Base = Step->getPointerOperand())
    Offset = B.CreateAdd(Offset, emitGEPOffset(&B, F.getDataLayout(), Step,
                                               /*NoAssumptions=*/true));
  All.push_back({&Marker,
                 {Base, Offset, Bytes(marker::VariableCount),
                  GfxOp(Op->getZExtValue()), GfxType(Type->getZExtValue())},
                 match(Marker.getArgOperand(marker::VariableCount), m_One()),
                 Marker.hasFnAttr(marker::MemberAttribute)});
}

bool Declarations::covers(const Instruction &I, const Declaration &D) const {
  return any_of(All, [&](const Declaration &Other) {
    const Loop *L = Loops.getLoopFor(Other.Marker->getParent());
    return Other.Section.Base == D.Section.Base && (!L || L->contains(&I));
  });
}

Variable Declarations::asSection(const Declaration &D) const {
  Variable V = D.Section;
  V.Replaceable = V.IsAlone && isa<Argument>(V.Base) &&
                  !needsMemory(V.Offset) &&
                  (!D.IsMember || all_of(V.Uses, isDirect));
  ScalarAccesses Accesses = accessesOf(V.Uses);
  Update How = trust(D, Accesses);
  // Taken as one scalar, the elements show what becomes of a NaN.
  if (How.Seed == GFX_SEED_NUMBER && !Accesses.empty() &&
      all_of(V.Uses, isDirect) && all_equal(map_range(Accesses, [](Value *I) {
        return getLoadStoreType(I);
      }))) {
    std::optional<Update> Seen = classifyUpdates(F, Accesses).front();
    GfxOp DropsNaN = How.Op == GFX_OP_MIN ? GFX_OP_FMIN : GFX_OP_FMAX;
    if (Seen && (Seen->Op == How.Op || Seen->Op == DropsNaN))
      How = *Seen;
  }
  V.Op = How.Op;
  V.Seed = How.Seed;
  return V;
}

Update trust(const Declaration &D, const ScalarAccesses &Accesses) {
  Update How{D.Section.Op, D.Section.Type};
  auto Stores = make_filter_range(Accesses, IsaPred<StoreInst>);
  // The sum of bools is their 'or'.
  if (How.Op == GFX_OP_ADD && !Stores.empty() &&
      all_of(Stores, storesTruthValue))
    How.Op = GFX_OP_LOGICAL_OR;
  if (How.Op == GFX_OP_LOGICAL_AND || How.Op == GFX_OP_LOGICAL_OR)
    How.Seed = !Accesses.empty() && all_of(Accesses, IsaPred<StoreInst>)
                   ? GFX_SEED_KEPT
                   : GFX_SEED_TRUTH;
  else if ((How.Op == GFX_OP_MIN || How.Op == GFX_OP_MAX) &&
           How.Type >= GFX_TYPE_F32)
    How.Seed = GFX_SEED_NUMBER;
  return How;
}

} // namespace gfx
