// A join stands wherever one kind of step may follow another.
#include "passes/teams/SerialCode.h"

#include "passes/common/Team.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {
namespace {

enum Step : unsigned { Nothing = 0, Read = 1, Effect = 2, Region = 4 };

Step classify(Instruction &I, ArrayRef<ForCall> Regions) {
  if (any_of(Regions, [&](ForCall Each) { return &Each.call() == &I; }))
    return Region;
  // A failure ends every thread.
  if (auto *Call = dyn_cast<CallBase>(&I);
      Call && (Call->doesNotReturn() || isa<AssumeInst>(Call) ||
               teamCallOf(Call) != TeamCall::None))
    return Nothing;
  if (I.mayHaveSideEffects() || I.isAtomic())
    return Effect;
  return I.mayReadFromMemory() ? Read : Nothing;
}

/// The other threads get the result of \p I through a variable of the team's.
void broadcast(Instruction &I) {
  Value *Slot = IRBuilder<>(&I.getFunction()->getEntryBlock().front())
                    .CreateAlloca(I.getType());
  IRBuilder<> B(I.getNextNode());
  LoadInst *Shared = B.CreateLoad(I.getType(), Slot);
  I.replaceAllUsesWith(Shared);
  IRBuilder<>(Shared).CreateStore(&I, Slot);
}

void addJoins(Function &F, const MapVector<Instruction *, Step> &Steps) {
  // The kinds of step that may be the last before each block, and in it.
  DenseMap<BasicBlock *, unsigned> Before, Last;
  for (auto [I, Kind] : Steps)
    Last[I->getParent()] = Kind;
  SmallVector<BasicBlock *> Changed(make_pointer_range(F));
  while (!Changed.empty()) {
    BasicBlock *Block = Changed.pop_back_val();
    unsigned After = Last.contains(Block) ? Last[Block] : Before.lookup(Block);
    for (BasicBlock *Next : successors(Block))
      if (After & ~std::exchange(Before[Next], Before.lookup(Next) | After))
        Changed.push_back(Next);
  }
  for (auto [I, Kind] : Steps)
    if (unsigned Earlier = std::exchange(Before[I->getParent()], Kind);
        Earlier & ~(Kind & ~Region)) {
      IRBuilder<> B(I);
      emitTeamCall(B, TeamCall::Join);
    }
}

} // namespace

void orderSerialCode(Clone &C, ArrayRef<ForCall> Regions) {
  Function &F = C.function();
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
  if (Regions.empty())
    return;

  SmallVector<Instruction *> Effects;
  for (Instruction &I : instructions(F))
    if (classify(I, Regions) == Effect)
      Effects.push_back(&I);
  for (Instruction *I : Effects)
    if (!I->use_empty())
      broadcast(*I);

  MapVector<Instruction *, Step> Steps;
  for (Instruction &I : instructions(F))
    if (Step Kind = classify(I, Regions))
      Steps[&I] = Kind;
  addJoins(F, Steps);

  for (Instruction *I : Effects) {
    Instruction *Result = I->use_empty() ? nullptr : I->user_back();
    Instruction *Then = SplitBlockAndInsertIfThen(
        IRBuilder<>(I).CreateIsNull(C.thread()), I, /*Unreachable=*/false);
    for (Instruction *Guarded : {I, Result})
      if (Guarded)
        Guarded->moveBefore(*Then->getParent(), Then->getIterator());
  }
}

} // namespace gfx
