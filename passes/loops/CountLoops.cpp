#include "passes/loops/CountLoops.h"
#include "passes/common/Compat.h"
#include "passes/common/FunctionAnalyses.h"
#include "passes/loops/CountedLoop.h"
#include "passes/loops/Marks.h"
#include "passes/support/Pipeline.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace gfx {
namespace {

bool needsCounting(const Loop *L) {
  return isMarked(L->getLoopID()) && !CountedLoop::match(*L);
}

/// Rewrites one rotated loop in LCSSA form.
class LoopCounter {
  Loop &L;
  ScalarEvolution &SE;
  SCEVExpander Expander;
  BasicBlock *Preheader, *Header, *Latch, *Exit;

  /// A header phi that is Start + Step * iteration.
  struct Induction {
    PHINode *Phi;
    Value *Start, *Step;
  };

  Value *expand(const SCEV *S) {
    if (isa<SCEVCouldNotCompute>(S) || !SE.isLoopInvariant(S, &L) ||
        !Expander.isSafeToExpandAt(S, Preheader->getTerminator()))
      return nullptr;
    return Expander.expandCodeFor(S, S->getType(), Preheader->getTerminator());
  }

  Value *expandCount() {
    const SCEV *Taken = SE.getBackedgeTakenCount(&L);
    if (isa<SCEVCouldNotCompute>(Taken))
      return nullptr;
    Type *Long = Type::getInt64Ty(Header->getContext());
    return expand(SE.getAddExpr(SE.getTruncateOrZeroExtend(Taken, Long),
                                SE.getOne(Long)));
  }

  std::optional<Induction> asInduction(PHINode &Phi) {
    if (!SE.isSCEVable(Phi.getType()))
      return std::nullopt;
    auto *Evolution = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
    Value *Step = Evolution && Evolution->getLoop() == &L
                      ? expand(Evolution->getStepRecurrence(SE))
                      : nullptr;
    if (!Step)
      return std::nullopt;
    return Induction{&Phi, Phi.getIncomingValueForBlock(Preheader), Step};
  }

  Value *finalValue(Value *V) {
    if (L.isLoopInvariant(V))
      return V;
    return SE.isSCEVable(V->getType())
               ? expand(SE.getSCEVAtScope(V, L.getParentLoop()))
               : nullptr;
  }

  /// A variable that holds what \p V was at the end of the latest iteration.
  AllocaInst *createSlot(Value *V, const Twine &Name) {
    IRBuilder<> B(&Header->getParent()->getEntryBlock().front());
    AllocaInst *Slot = B.CreateAlloca(V->getType(), nullptr, Name);
    // Each iteration of an enclosing loop has its own.
    B.SetInsertPoint(Preheader->getTerminator());
    B.CreateLifetimeStart(Slot);
    B.SetInsertPoint(Latch->getTerminator());
    B.CreateStore(V, Slot);
    return Slot;
  }

  static void replace(PHINode &Phi, Value *With) {
    Phi.replaceAllUsesWith(With);
    Phi.eraseFromParent();
  }

  static void replaceWithLoad(PHINode &Phi, AllocaInst *Slot) {
    IRBuilder<> B(Phi.getParent(), Phi.getParent()->getFirstInsertionPt());
    replace(Phi, B.CreateLoad(Phi.getType(), Slot));
  }

  void moveToMemory(ArrayRef<PHINode *> Carried) {
    DenseMap<Value *, AllocaInst *> Slots;
    SmallVector<std::pair<PHINode *, AllocaInst *>> Reloaded;
    for (PHINode *Phi : Carried) {
      Value *Next = Phi->getIncomingValueForBlock(Latch);
      AllocaInst *Slot = Slots[Next] = createSlot(Next, Phi->getName());
      IRBuilder<>(Preheader->getTerminator())
          .CreateStore(Phi->getIncomingValueForBlock(Preheader), Slot);
      Reloaded.emplace_back(Phi, Slot);
    }
    for (PHINode &Phi : Exit->phis()) {
      Value *Last = Phi.getIncomingValue(0);
      AllocaInst *Slot = Slots.lookup(Last);
      Reloaded.emplace_back(&Phi,
                            Slot ? Slot : createSlot(Last, Phi.getName()));
    }
    for (auto [Phi, Slot] : Reloaded)
      replaceWithLoad(*Phi, Slot);
  }

  /// Makes the old blocks the body of a new loop.
  PHINode *wrap(Value *Count) {
    MDNode *LoopId = L.getLoopID();
    CountedLoop New =
        CountedLoop::create(Preheader->getTerminator(),
                            ConstantInt::get(Count->getType(), 0), Count);
    New.Body->getTerminator()->setSuccessor(0, Header);
    New.Exit->getTerminator()->setSuccessor(0, Exit);
    New.Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, LoopId);
    Latch->getTerminator()->eraseFromParent();
    BranchInst::Create(New.Latch, Latch);
    return New.Index;
  }

public:
  LoopCounter(Loop &L, ScalarEvolution &SE)
      : L(L), SE(SE), Expander(compat::expander(SE, "gfx")),
        Preheader(L.getLoopPreheader()), Header(L.getHeader()),
        Latch(L.getLoopLatch()), Exit(L.getExitBlock()) {}

  bool run() {
    if (!Preheader || !Exit || !Latch || L.getExitingBlock() != Latch ||
        !isa<BranchInst>(Latch->getTerminator()))
      return false;
    Value *Count = expandCount();
    if (!Count)
      return false;

    SmallVector<Induction> Inductions;
    SmallVector<PHINode *> Carried;
    for (PHINode &Phi : Header->phis())
      if (std::optional<Induction> Found = asInduction(Phi))
        Inductions.push_back(*Found);
      else
        Carried.push_back(&Phi);
    for (PHINode &Phi : make_early_inc_range(Exit->phis()))
      if (Value *Final = finalValue(Phi.getIncomingValue(0)))
        replace(Phi, Final);
    Expander.clear();

    moveToMemory(Carried);
    PHINode *Index = wrap(Count);
    IRBuilder<> B(Header, Header->getFirstInsertionPt());
    for (auto [Phi, Start, Step] : Inductions) {
      Value *Offset =
          B.CreateMul(B.CreateZExtOrTrunc(Index, Step->getType()), Step);
      replace(*Phi, Phi->getType()->isPointerTy()
                        ? B.CreatePtrAdd(Start, Offset)
                        : B.CreateAdd(Start, Offset));
    }
    return true;
  }
};

/// A switch that covers every value would look like a second exit.
void dropUnreachableDefaults(Function &F) {
  for (BasicBlock &Block : F) {
    auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
    if (!Switch || !Switch->getNumCases() ||
        !isa<UnreachableInst>(Switch->getDefaultDest()->getFirstNonPHIOrDbg()))
      continue;
    Switch->getDefaultDest()->removePredecessor(&Block);
    Switch->setDefaultDest(Switch->case_begin()->getCaseSuccessor());
    SwitchInstProfUpdateWrapper(*Switch).removeCase(Switch->case_begin());
  }
}

/// Counts the outermost loop that needs it and allows it.
bool countOneLoop(Function &F) {
  FunctionAnalyses A(F);
  return any_of(A.LI.getLoopsInPreorder(), [&](Loop *L) {
    return needsCounting(L) && LoopCounter(*L, A.SE).run();
  });
}

} // namespace

void countLoops(Function &F) {
  DominatorTree DT(F);
  if (none_of(LoopInfo(DT).getLoopsInPreorder(), needsCounting))
    return;
  keepMarksApart(F);
  runPipeline(F, "sroa,instsimplify,simplifycfg,loop(loop-rotate)");
  dropUnreachableDefaults(F);
  while (countOneLoop(F))
    runPipeline(F, "dce,lcssa");
}

} // namespace gfx
