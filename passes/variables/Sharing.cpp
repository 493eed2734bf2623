#include "passes/variables/Sharing.h"
#include "passes/clone/Accesses.h"
#include "passes/loops/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

class ChoiceFinder {
  FixedTest IsFixed;
  SmallPtrSet<Value *, 8> Seen;
  /// The values being visited, with the number of steps that led to each.
  DenseMap<Value *, unsigned> Open;
  bool SawFixed = false, SawOther = false;
  /// The pointer moves on in each trip of some loop.
  bool Walks = false;

  /// For a pointer that is loaded from a table of the iteration's own.
  void visitEntries(AllocaInst &Table, unsigned Steps) {
    for (Instruction &I : instructions(Table.getFunction())) {
      auto *Store = dyn_cast<StoreInst>(&I);
      auto *Copy = dyn_cast<MemTransferInst>(&I);
      if (Store && stripSteps(Store->getPointerOperand()) == &Table &&
          Store->getValueOperand()->getType()->isPointerTy())
        visit(Store->getValueOperand(), Steps);
      else if (Copy && stripSteps(Copy->getRawDest()) == &Table)
        (isConstantTable(Copy->getRawSource()) ? SawFixed : SawOther) = true;
    }
  }

  static bool isConstantTable(Value *Address) {
    auto *Global = dyn_cast<GlobalVariable>(stripSteps(Address));
    return Global && Global->isConstant();
  }

  void expand(Value *V, unsigned Steps) {
    auto *Step = dyn_cast<GEPOperator>(V);
    Value *From = isa<LoadInst>(V) ? getLoadStorePointerOperand(V) : nullptr;
    if (isa<ConstantData>(V) || isa<AllocaInst>(stripSteps(V)))
      return;
    if (IsFixed(V) || (From && isConstantTable(From)))
      SawFixed = true;
    else if (Step && all_of(Step->indices(), IsFixed))
      visit(Step->getPointerOperand(), Steps + 1);
    else if (isa<PHINode, SelectInst>(V))
      for (Value *Arm :
           drop_begin(cast<User>(V)->operands(), isa<SelectInst>(V)))
        visit(Arm, Steps);
    else if (From && isa<AllocaInst>(stripSteps(From)))
      visitEntries(*cast<AllocaInst>(stripSteps(From)), Steps);
    else
      SawOther = true;
  }

  void visit(Value *V, unsigned Steps) {
    if (auto Cycle = Open.find(V); Cycle != Open.end())
      Walks |= Cycle->second != Steps;
    if (!Seen.insert(V).second)
      return;
    Open[V] = Steps;
    expand(V, Steps);
    Open.erase(V);
  }

public:
  explicit ChoiceFinder(FixedTest IsFixed) : IsFixed(IsFixed) {}

  FixedChoices run(Value *Pointer) {
    visit(Pointer, 0);
    return !SawFixed || Walks ? FixedChoices::None
           : SawOther         ? FixedChoices::Some
                              : FixedChoices::All;
  }
};

bool readsLocal(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && isa<AllocaInst>(stripSteps(Load->getPointerOperand()));
}

/// Adds to \p Reached whatever runs, or is merged, as \p Branch decides.
void addControlled(Instruction &Branch, const PostDominatorTree &PDT,
                   SetVector<Instruction *> &Reached) {
  const DomTreeNode *Join = PDT[Branch.getParent()]->getIDom();
  SetVector<BasicBlock *> Blocks(succ_begin(&Branch), succ_end(&Branch));
  for (unsigned Index = 0; Index < Blocks.size(); ++Index) {
    BasicBlock *Block = Blocks[Index];
    bool Joins = Join && Block == Join->getBlock();
    for (Instruction &I : *Block)
      if (!Joins || isa<PHINode>(I))
        Reached.insert(&I);
    if (!Joins)
      Blocks.insert(succ_begin(Block), succ_end(Block));
  }
}

/// A clone, and what is known of its loops.
struct Body {
  Function &F;
  Invariants Invariant{F};
  LoopInfo LI{Invariant.dominators()};
  SmallVector<Access, 0> Accesses = findAccesses(F, Invariant);

  SmallVector<Loop *> parallelLoops() const {
    SmallVector<Loop *> Loops;
    for (Loop *L : LI.getLoopsInPreorder())
      if (hasMark(L->getLoopID(), mark::Parallel))
        Loops.push_back(L);
    return Loops;
  }
};

/// What the iterations of one inner loop have in common.
class InnerLoop {
  const Body &Around;
  const Loop &L;
  /// What may differ between them.
  SetVector<Value *> Varying;
  SmallVector<CallBase *> Declarations;

  bool isFixed(Value *V) const { return !Varying.contains(V); }

  /// Whether \p Local exists before the loop starts, and is not made private.
  bool isOuterLocal(Value *Local) const {
    return isa<AllocaInst>(Local) &&
           none_of(Local->users(),
                   [&](User *U) {
                     return isa<LifetimeIntrinsic>(U) &&
                            L.contains(cast<Instruction>(U));
                   }) &&
           none_of(Declarations, [&](CallBase *Marker) {
             return match(Marker->getArgOperand(marker::VariableOp),
                          m_SpecificInt(GFX_OP_PRIVATE)) &&
                    stripSteps(Marker->getArgOperand(marker::VariableBase)) ==
                        Local;
           });
  }

  /// Whether \p Address is the same in several iterations of this loop, though
  /// not in all those of the space.
  bool isRowsOwn(Value *Address) const {
    auto IsFixed = [&](Value *V) { return isFixed(V); };
    return !Around.Invariant.contains(Address) &&
           findFixedChoices(Address, IsFixed) != FixedChoices::None;
  }

  auto writes() const {
    return make_filter_range(Around.Accesses, [this](const Access &A) {
      return A.Writes && L.contains(A.I);
    });
  }

  /// Whether \p Write may reach an outer local whose address is in memory.
  bool writesThroughLocal(const Access &Write) const {
    return any_of(Write.Roots, IsaPred<LoadInst>) &&
           any_of(Around.Accesses, [&](const Access &A) {
             return isa<StoreInst>(A.I) &&
                    isOuterLocal(stripSteps(A.I->getOperand(0)));
           });
  }

  bool declaresRowsOwn() const {
    return any_of(Declarations, [&](CallBase *Marker) {
      Value *Base = Marker->getArgOperand(marker::VariableBase);
      return !isLocal(stripSteps(Base)) &&
             all_of(Marker->args(), [&](Value *V) { return isFixed(V); }) &&
             !all_of(Marker->args(),
                     [&](Value *V) { return Around.Invariant.contains(V); });
    });
  }

  /// Whether the order of \p Write and its twins in other iterations matters.
  /// A store behind a condition is the user's to keep free of races.
  bool isOrdered(const Access &Write) const {
    const DominatorTree &DT = Around.Invariant.dominators();
    auto IsFixed = [&](Value *V) { return isFixed(V); };
    if (runInOneIteration(Write.I, &L.getHeader()->front(), IsFixed, DT))
      return false;
    return isUpdate(Write, Around.Accesses) ||
           (!isFixed(Write.I) && L.getLoopLatch() &&
            DT.dominates(Write.I->getParent(), L.getLoopLatch()));
  }

public:
  InnerLoop(const Body &Around, const Loop &L) : Around(Around), L(L) {
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        if (CallBase *Marker = asCallTo(&I, marker::Variable))
          Declarations.push_back(Marker);
        if ((isa<PHINode>(I) && Block == L.getHeader()) || readsLocal(I) ||
            I.isAtomic() || isOpaqueCall(I))
          Varying.insert(&I);
      }
    for (unsigned Index = 0; Index < Varying.size(); ++Index)
      Varying.insert(Varying[Index]->user_begin(), Varying[Index]->user_end());
  }

  bool sharesMemory() const {
    return declaresRowsOwn() || any_of(writes(), [&](const Access &A) {
             return !A.I->isAtomic() && isRowsOwn(A.Pointer);
           });
  }

  bool sharesOuterState() const {
    auto IsOuterLocal = [&](Value *Root) { return isOuterLocal(Root); };
    auto MayWriteOuterLocal = [&](Instruction &I) {
      return isOpaqueCall(I) && L.contains(&I) &&
             any_of(I.operands(),
                    [&](Value *V) { return isOuterLocal(stripSteps(V)); });
    };
    return !hasSingleElement(L.getHeader()->phis()) || declaresRowsOwn() ||
           any_of(instructions(Around.F), MayWriteOuterLocal) ||
           any_of(writes(), [&](const Access &A) {
             return any_of(A.Roots, IsOuterLocal) ||
                    (!A.I->isAtomic() && isRowsOwn(A.Pointer) &&
                     isOrdered(A)) ||
                    writesThroughLocal(A);
           });
  }
};

} // namespace

FixedChoices findFixedChoices(Value *Pointer, FixedTest IsFixed) {
  return ChoiceFinder(IsFixed).run(Pointer);
}

bool guardsOnlyItself(const ScalarAccesses &Flag) {
  Function &F = *Flag.front()->getFunction();
  PostDominatorTree PDT(F);
  SetVector<Instruction *> Reached;
  for (Instruction *Load : make_filter_range(Flag, IsaPred<LoadInst>))
    Reached.insert(Load);
  bool ReachesLocals = false;
  for (unsigned Index = 0; Index < Reached.size(); ++Index) {
    Instruction *I = Reached[Index];
    auto *Hint = dyn_cast<IntrinsicInst>(I);
    if (isa<StoreInst>(I) && isa<AllocaInst>(stripSteps(I->getOperand(1)))) {
      if (!std::exchange(ReachesLocals, true))
        for (Instruction &Reader : instructions(F))
          if (readsLocal(Reader) || isa<CallBase>(Reader))
            Reached.insert(&Reader);
    } else if (I->mayHaveSideEffects() && !is_contained(Flag, I) &&
               !(Hint && Hint->isAssumeLikeIntrinsic())) {
      return false;
    }
    if (I->isTerminator() && I->getNumSuccessors() > 1)
      addControlled(*I, PDT, Reached);
    for (User *U : I->users())
      Reached.insert(cast<Instruction>(U));
  }
  return true;
}

bool sharesOuterState(Function &Clone) {
  Body Around{Clone};
  SmallVector<Loop *> Loops = Around.parallelLoops();
  // A loop of no more than one iteration has been folded away.
  return !Loops.empty() && InnerLoop(Around, *Loops.front()).sharesOuterState();
}

void demoteSharingLoops(Function &Clone) {
  Body Around{Clone};
  for (Loop *L : Around.parallelLoops())
    if (InnerLoop(Around, *L).sharesMemory())
      L->setLoopID(withMark(Clone.getContext(), nullptr, mark::Simd));
}

} // namespace gfx
