#include "passes/loops/Temporaries.h"
#include "passes/loops/CountedLoop.h"
#include "passes/loops/Marks.h"

using namespace llvm;

namespace gfx {

/// A reduction's marker counts as a load. Anything else may leak the address.
static bool isPlainAccess(Instruction &I, const AllocaInst &Scalar) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isSimple() && Store->getValueOperand() != &Scalar &&
           Store->getValueOperand()->getType() == Scalar.getAllocatedType();
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load ? Load->isSimple() : asCallTo(&I, marker::Variable) != nullptr;
}

/// A serial launch is a loop of one iteration, whose body cannot be skipped.
static const BasicBlock *findCertainBody(const BasicBlock &From,
                                         const LoopInfo &LI) {
  const BasicBlock *Next = From.getSingleSuccessor();
  if (!Next || !LI.isLoopHeader(Next))
    return nullptr;
  const std::optional<CountedLoop> Counted =
      CountedLoop::match(*LI.getLoopFor(Next));
  if (!Counted || Counted->Preheader != &From)
    return nullptr;
  auto *Count = dyn_cast<ConstantInt>(Counted->Count);
  return Count && !Count->isZero() ? Counted->Body : nullptr;
}

bool isTemporary(AllocaInst &Scalar, const Loop &L, const LoopInfo &LI) {
  DenseMap<const BasicBlock *, const Instruction *> FirstAccess;
  for (User *U : Scalar.users()) {
    auto *I = cast<Instruction>(U);
    if (I->isLifetimeStartOrEnd())
      continue;
    if (!isPlainAccess(*I, Scalar))
      return false;
    if (const Instruction *&First = FirstAccess[I->getParent()];
        !First || I->comesBefore(First))
      First = I;
  }

  // An exception leaves from the middle of an iteration.
  SmallVector<BasicBlock *> Exits;
  L.getExitBlocks(Exits);
  SetVector<const BasicBlock *> Reached(Exits.begin(), Exits.end());
  Reached.insert(L.getHeader());
  for (unsigned Next = 0; Next < Reached.size(); ++Next) {
    const Instruction *First = FirstAccess.lookup(Reached[Next]);
    if (First && !isa<StoreInst>(First))
      return false;
    if (First)
      continue;
    if (const BasicBlock *Body = findCertainBody(*Reached[Next], LI))
      Reached.insert(Body);
    else
      Reached.insert(succ_begin(Reached[Next]), succ_end(Reached[Next]));
  }
  return true;
}

} // namespace gfx
