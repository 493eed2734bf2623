// Follows the addresses that are made from a local.
#include "jit/analysis/Locals.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// Whether \p Accept takes each use of the local's address, other than a step.
static bool allUses(const AllocaInst &Local,
                    function_ref<bool(const Use &)> Accept) {
  SetVector<const Value *> Addresses;
  Addresses.insert(&Local);
  for (unsigned Next = 0; Next < Addresses.size(); ++Next)
    for (const Use &U : Addresses[Next]->uses())
      if (isa<GetElementPtrInst>(U.getUser()))
        Addresses.insert(U.getUser());
      else if (!Accept(U))
        return false;
  return true;
}

bool isMovable(const AllocaInst &Local) {
  return Local.isStaticAlloca() && allUses(Local, [](const Use &U) {
           const auto *I = cast<Instruction>(U.getUser());
           return isa<LoadInst>(I) || I->isLifetimeStartOrEnd() ||
                  (isa<StoreInst>(I) &&
                   U.getOperandNo() == StoreInst::getPointerOperandIndex());
         });
}

bool belongsToTrip(const AllocaInst &Local, const InnerLoop &Loop) {
  bool StartsInside = false;
  const bool IsInside = allUses(Local, [&](const Use &U) {
    const auto *I = cast<Instruction>(U.getUser());
    StartsInside |=
        I->isLifetimeStartOrEnd() &&
        cast<IntrinsicInst>(I)->getIntrinsicID() == Intrinsic::lifetime_start;
    return Loop.L->contains(I);
  });
  return IsInside && isMovable(Local) &&
         (StartsInside || (Loop.isParallel() && Loop.L->isOutermost()));
}

SmallVector<AllocaInst *> findWrittenLocals(ArrayRef<InnerLoop> Loops) {
  SetVector<AllocaInst *> Found;
  for (const InnerLoop &Loop : Loops)
    for (BasicBlock *Block : Loop.L->blocks())
      for (Instruction &I : make_filter_range(*Block, IsaPred<StoreInst>))
        if (auto *Local =
                dyn_cast<AllocaInst>(getUnderlyingObject(I.getOperand(1), 0));
            Local && !belongsToTrip(*Local, Loop))
          Found.insert(Local);
  return to_vector(Found);
}

} // namespace gfx
