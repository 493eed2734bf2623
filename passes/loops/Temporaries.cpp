#include "passes/loops/Temporaries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace gfx {

bool isTemporary(const AllocaInst &Scalar, const Loop &L) {
  if (!isAllocaPromotable(&Scalar))
    return false;
  DenseMap<const BasicBlock *, const Instruction *> FirstAccess;
  for (const User *U : Scalar.users())
    if (const auto *I = cast<Instruction>(U); isa<LoadInst, StoreInst>(I))
      if (const Instruction *&First = FirstAccess[I->getParent()];
          !First || I->comesBefore(First))
        First = I;

  // An exception leaves from the middle of an iteration.
  SmallVector<BasicBlock *> Exits;
  L.getExitBlocks(Exits);
  SetVector<const BasicBlock *> Reached(Exits.begin(), Exits.end());
  Reached.insert(L.getHeader());
  for (unsigned Next = 0; Next < Reached.size(); ++Next) {
    const Instruction *First = FirstAccess.lookup(Reached[Next]);
    if (isa_and_nonnull<LoadInst>(First))
      return false;
    if (!First)
      Reached.insert(succ_begin(Reached[Next]), succ_end(Reached[Next]));
  }
  return true;
}

} // namespace gfx
