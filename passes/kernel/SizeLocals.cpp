// No two lives of one array overlap, since a clone has no recursion.
#include "passes/kernel/SizeLocals.h"
#include "passes/clone/Invariants.h"
#include "passes/clone/Placeholders.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

void sizeLocals(Function &Clone) {
  SmallVector<AllocaInst *> Arrays;
  SmallVector<Instruction *> StackCalls;
  for (Instruction &I : instructions(Clone))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->isStaticAlloca() &&
        placeholderKind(Local->getArraySize()) != Placeholder::Required)
      Arrays.push_back(Local);
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
             Call &&
             is_contained({Intrinsic::stacksave, Intrinsic::stackrestore},
                          Call->getIntrinsicID()))
      StackCalls.push_back(Call);
  if (Arrays.empty())
    return;
  Invariants Invariant(Clone);
  // Memory from alloca() has no such name, and lasts through a loop.
  if (!all_of(Arrays, [&](AllocaInst *Local) {
        return Local->getName().starts_with("vla") &&
               Invariant.contains(Local->getArraySize());
      }))
    return;

  IRBuilder<> B(Clone.getEntryBlock().getTerminator());
  Evaluator Ahead(Invariant, B);
  for (AllocaInst *Local : Arrays) {
    Value *Length =
        B.CreateZExt(Ahead.get(Local->getArraySize()), B.getInt64Ty());
    // The JIT refuses the longest, and so any that is longer.
    Value *Last = B.CreateSub(Length, B.getInt64(1));
    Last = B.CreateSelect(
        B.CreateICmpUGT(Length, B.getInt64(0)),
        B.CreateBinaryIntrinsic(Intrinsic::umin, Last, B.getInt64(INT32_MAX)),
        B.getInt64(0));
    for (unsigned Shift = 1; Shift < 32; Shift *= 2)
      Last = B.CreateOr(Last, B.CreateLShr(Last, Shift));
    Value *Rounded = B.CreateAdd(Last, B.getInt64(1));
    Local->setOperand(0, isa<Constant>(Rounded)
                             ? Rounded
                             : createPlaceholder(B, Placeholder::Required,
                                                 B.getInt64Ty(), Rounded,
                                                 "length"));
    Local->moveBefore(Clone.getEntryBlock(), B.GetInsertPoint());
  }
  for (Instruction *Call : StackCalls) {
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
  }
}

} // namespace gfx
