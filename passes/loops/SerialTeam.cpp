// The threads' variables go on the heap if they could overflow the stack.
#include "passes/loops/SerialTeam.h"

#include "passes/common/SplitTeam.h"
#include "passes/support/Pipeline.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {

constexpr uint64_t MostStackBytesPerThread = 256;

/// What 'restrict' promises holds within one thread only.
static void forgetAliasing(Function &F) {
  for (Argument &Arg : F.args())
    Arg.removeAttr(Attribute::NoAlias);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.dropDbgRecords();
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
  }
}

static void moveToHeap(AllocaInst &Array) {
  Function &F = *Array.getFunction();
  IRBuilder<> B(&Array);
  Value *Bytes = B.CreateMul(
      Array.getArraySize(),
      B.getInt64(F.getDataLayout().getTypeAllocSize(Array.getAllocatedType())));
  CallInst *Memory = B.CreateCall(
      F.getParent()->getOrInsertFunction("__gfx_allocate", B.getPtrTy(),
                                         B.getInt64Ty(), B.getInt64Ty()),
      {Bytes, B.getInt64(Array.getAlign().value())});
  Memory->setDoesNotThrow();
  Memory->addRetAttr(Attribute::NoAlias);
  Array.replaceAllUsesWith(Memory);
  Array.eraseFromParent();
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      B.CreateFree(Memory)->setDoesNotThrow();
    }
}

Function &buildSerialTeam(Function &Thread) {
  ValueToValueMapTy Unused;
  Function &All = *CloneFunction(&Thread, Unused);
  forgetAliasing(All);
  IRBuilder<> B(&*All.getEntryBlock().getFirstInsertionPt());
  All.getArg(0)->replaceAllUsesWith(emitTeamCall(B, TeamCall::Thread));
  runPipeline(All, "sroa<modify-cfg>,instsimplify,simplifycfg");

  SmallVector<AllocaInst *> Arrays =
      splitTeam(All, All.getArg(0), TeamWorkers());
  uint64_t Bytes = 0;
  for (AllocaInst *Array : Arrays) {
    Bytes += All.getDataLayout().getTypeAllocSize(Array->getAllocatedType());
    if (Bytes > MostStackBytesPerThread)
      moveToHeap(*Array);
  }
  return All;
}

} // namespace gfx
