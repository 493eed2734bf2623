#include "passes/residency/HoldPoints.h"
#include "gfx/abi.h"
#include "passes/common/Compat.h"
#include "passes/launch/Launch.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gfx {

HoldPoints::HoldPoints(Function &F, Effects &Known, bool CalledInHold)
    : F(F), Analyses(F), CalledInHold(CalledInHold),
      IsEager(any_of(instructions(F), isNoWait)) {
  findEffects(Known);
  for (Loop *L : Analyses.LI)
    summarise(*L);
  findBlocksAfterLaunch();
  findBlocksBeforeLaunch();
  for (BasicBlock &Block : F)
    visitBlock(Block);
  erase_if(Sweeps, [&](const Sweep &S) {
    return none_of(successors(S.Before), [&](const BasicBlock *Next) {
      return AfterLaunch.contains(Next) && BeforeLaunch.contains(Next);
    });
  });
  findBlockers();
}

void HoldPoints::findEffects(Effects &Known) {
  Effect OfReturn;
  if (CalledInHold)
    for (Instruction &I : F.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I))
        append_range(OfReturn.Accesses, Known.ofEnding(*Variable).Accesses);
  for (Instruction &I : instructions(F)) {
    Effect Found = isa<ReturnInst>(I) ? OfReturn : Known.of(I, Analyses.TLI);
    if (Found.Kind != Effect::Plain || !Found.Accesses.empty())
      EffectOf[&I] = std::move(Found);
  }
}

Effect::Kinds HoldPoints::kindOf(const Instruction &I) const {
  auto Found = EffectOf.find(&I);
  return Found == EffectOf.end() ? Effect::Plain : Found->second.Kind;
}

bool HoldPoints::launchesIn(const Loop &L) const {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) {
      return kindOf(I) == Effect::Launch;
    });
  });
}

void HoldPoints::summarise(Loop &L) {
  if (!launchesIn(L))
    return summariseQuiet(L);
  for (Loop *Inner : L)
    summarise(*Inner);
}

/// A loop without launches must not pay for each access. It announces them all
/// beforehand, or else is a barrier.
void HoldPoints::summariseQuiet(Loop &L) {
  SmallVector<Sweep> Found;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      auto Entry = EffectOf.find(&I);
      if (Entry == EffectOf.end())
        continue;
      Effect &Does = Entry->second;
      bool Known = Does.Kind == Effect::Plain || Does.Kind == Effect::Wait;
      for (const HostAccess &Access : std::exchange(Does.Accesses, {})) {
        std::optional<Sweep> Whole = sweepOf(Access, L);
        Known &= Whole.has_value();
        if (Whole)
          Found.push_back(*Whole);
      }
      if (!Known) {
        Opaque[L.getHeader()] = &I;
        return;
      }
    }
  append_range(Sweeps, Found);
}

std::optional<Sweep> HoldPoints::sweepOf(const HostAccess &Access, Loop &L) {
  ScalarEvolution &SE = Analyses.SE;
  BasicBlock *Above = L.getLoopPredecessor();
  if (!Above || !isa<BranchInst>(Above->getTerminator()))
    return std::nullopt;
  Type *Word = Type::getInt64Ty(F.getContext());
  const SCEV *Begin = SE.getSCEV(Access.Pointer);
  const SCEV *Size = SE.getNoopOrZeroExtend(SE.getSCEV(Access.Size), Word);
  while (!SE.isLoopInvariant(Begin, &L)) {
    const auto *Walk = dyn_cast<SCEVAddRecExpr>(Begin);
    if (!Walk || !Walk->isAffine())
      return std::nullopt;
    const SCEV *Steps = SE.getBackedgeTakenCount(Walk->getLoop());
    const SCEV *Stride = Walk->getStepRecurrence(SE);
    if (isa<SCEVCouldNotCompute>(Steps) ||
        (!SE.isKnownNonNegative(Stride) && !SE.isKnownNegative(Stride)))
      return std::nullopt;
    const SCEV *Travel =
        SE.getMulExpr(Stride, SE.getTruncateOrZeroExtend(Steps, Word));
    bool Down = SE.isKnownNegative(Stride);
    Begin = Down ? SE.getAddExpr(Walk->getStart(), Travel) : Walk->getStart();
    Size = Down ? SE.getMinusSCEV(Size, Travel) : SE.getAddExpr(Size, Travel);
  }
  Instruction *Before = Above->getTerminator();
  SCEVExpander Expander = compat::expander(SE, "gfx.sweep", false);
  if (!SE.isLoopInvariant(Size, &L) ||
      !Expander.isSafeToExpandAt(Begin, Before) ||
      !Expander.isSafeToExpandAt(Size, Before))
    return std::nullopt;
  return Sweep{Before, Begin, Size, Access.Kind};
}

/// Whether a path is joined to a launch after crossing \p I, either way.
bool HoldPoints::passOver(const Instruction &I, bool Connected) const {
  Effect::Kinds Kind = kindOf(I);
  return Kind == Effect::Launch || (Connected && Kind != Effect::Barrier);
}

bool HoldPoints::passBack(const Instruction &I, bool Connected) const {
  return passOver(I, Connected || (IsEager && !I.isTerminator()));
}

void HoldPoints::findBlocksAfterLaunch() {
  if (CalledInHold)
    AfterLaunch.insert(&F.getEntryBlock());
  SmallVector<BasicBlock *> Work(make_pointer_range(F));
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    bool Connected = AfterLaunch.contains(Block);
    for (Instruction &I : *Block)
      Connected = passOver(I, Connected);
    for (BasicBlock *Next : successors(Block))
      if (Connected && !Opaque.contains(Next) && !Next->isEHPad() &&
          AfterLaunch.insert(Next).second)
        Work.push_back(Next);
  }
}

bool HoldPoints::launchFollows(const BasicBlock &Block) const {
  if (isa<ReturnInst>(Block.getTerminator()))
    return CalledInHold && !Block.getTerminatingMustTailCall();
  return any_of(successors(&Block), [&](const BasicBlock *Next) {
    return BeforeLaunch.contains(Next);
  });
}

void HoldPoints::findBlocksBeforeLaunch() {
  SmallVector<BasicBlock *> Work(make_pointer_range(F));
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    bool Connected = launchFollows(*Block);
    for (Instruction &I : reverse(*Block))
      Connected = passBack(I, Connected);
    if (Connected && !Opaque.contains(Block) && !Block->isEHPad() &&
        BeforeLaunch.insert(Block).second)
      append_range(Work, predecessors(Block));
  }
}

void HoldPoints::visitBlock(BasicBlock &Block) {
  // For each instruction, from the last: whether a launch comes after it.
  SmallVector<bool> Follows{launchFollows(Block)};
  for (Instruction &I : reverse(Block))
    Follows.push_back(passBack(I, Follows.back()));

  bool Holding = AfterLaunch.contains(&Block) &&
                 (BeforeLaunch.contains(&Block) || Block.isEntryBlock());
  for (Instruction &I : Block) {
    if (!Follows.pop_back_val() && std::exchange(Holding, false))
      ReleaseBefore.push_back(&I);
    Holding |= kindOf(I) == Effect::Launch && Follows.back();
    if (auto Found = EffectOf.find(&I); Holding && Found != EffectOf.end())
      Held.emplace_back(&I, Found->second);
  }
  BlockSet Seen;
  for (BasicBlock *Next : successors(&Block))
    if (Holding && !BeforeLaunch.contains(Next) && Seen.insert(Next).second)
      ReleaseOnEdge.emplace_back(&Block, Next);
}

/// Those of \p Launches that unrolling has copied.
static SmallVector<Instruction *> findCopies(ArrayRef<Instruction *> Launches) {
  DenseMap<const DILocation *, unsigned> Copies;
  for (Instruction *Launch : Launches)
    ++Copies[Launch->getDebugLoc()];
  return to_vector(make_filter_range(Launches, [&](Instruction *Launch) {
    return Launch->getDebugLoc() && Copies[Launch->getDebugLoc()] > 1;
  }));
}

/// Whether \p Block starts what runs in place of a launch that has declined.
static bool startsOriginal(const BasicBlock &Block) {
  const BasicBlock *Above = Block.getSinglePredecessor();
  CmpInst *Test = nullptr;
  const auto *Branch =
      Above ? dyn_cast<BranchInst>(Above->getTerminator()) : nullptr;
  if (Branch && Branch->isConditional())
    Test = dyn_cast<ICmpInst>(Branch->getCondition());
  const auto *Flag = Test ? dyn_cast<LoadInst>(Test->getOperand(0)) : nullptr;
  return Flag && isOriginalFlag(*Flag->getPointerOperand()) &&
         Branch->getSuccessor(Test->getPredicate() == CmpInst::ICMP_EQ) ==
             &Block;
}

/// The first barrier after each launch of a host loop, even an unrolled one, or
/// of a private copy.
void HoldPoints::findBlockers() {
  BlockSet Repeated;
  for (Loop *L : Analyses.LI)
    if (launchesIn(*L))
      Repeated.insert(L->block_begin(), L->block_end());
  SmallVector<Instruction *> Launches;
  for (Instruction &I : instructions(F))
    if (kindOf(I) == Effect::Launch)
      Launches.push_back(&I);
  SmallVector<Instruction *> Unrolled = findCopies(Launches);
  auto Recurs = [&](Instruction &At) {
    return CalledInHold || Repeated.contains(At.getParent()) ||
           (!Unrolled.empty() &&
            isPotentiallyReachable(Unrolled.front(), &At) &&
            isPotentiallyReachable(&At, Unrolled.back()));
  };
  for (BasicBlock &Block : F) {
    if (Instruction *Cause = Opaque.lookup(&Block); Cause && Recurs(*Cause))
      Blockers.push_back(Cause);
    bool Connected = AfterLaunch.contains(&Block) && !startsOriginal(Block);
    for (Instruction &I : Block) {
      if (Connected && kindOf(I) == Effect::Barrier && Recurs(I))
        Blockers.push_back(&I);
      Connected = passOver(I, Connected);
    }
  }
}

} // namespace gfx
