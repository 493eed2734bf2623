// Keeps PoCL from guessing which blocks all threads of a group run together.
//
// It follows branches from a kernel's entry, and takes a block for uniform as
// soon as one edge into it is. That is wrong for the head of a loop that
// threads leave at different times, and for the target of `uniform || varying`.
// It then adds barriers of its own to the loops there, or keeps one thread's
// value for all. The search ends at a branch on the thread that has work on
// both sides, so a kernel with loops or barriers starts with one. No thread
// does that work.
//
//   if (thread & 1 << 30)
//     load volatile i8
//   else if (thread & 1 << 29)
//     load volatile i32
#include "jit/kernel/Builder.h"
#include "jit/spirv/Legalize.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;

namespace gfx::spirv {

static bool hasLoopOrBarrier(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty() ||
         any_of(collect<CallInst>(F), std::mem_fn(&CallInst::isConvergent));
}

Error openWithFork(Kernel &K, const GpuTarget &Gpu) {
  Function &F = *K.Entry;
  auto *Memory =
      find_if(F.args(), [](Argument &A) { return A.getType()->isPointerTy(); });
  if (Memory == F.arg_end() || !hasLoopOrBarrier(F))
    return Error::success();

  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Thread = Gpu.threadId(B);
  auto HasBit = [&](unsigned Bit) {
    return B.CreateIsNotNull(B.CreateAnd(Thread, 1U << Bit));
  };
  // An optimiser can neither drop these nor merge the two.
  auto Touch = [&](Type *Ty) { B.CreateLoad(Ty, Memory, /*isVolatile=*/true); };
  emitIf(
      B, HasBit(30), [&] { Touch(B.getInt8Ty()); },
      [&] { emitIf(B, HasBit(29), [&] { Touch(B.getInt32Ty()); }); });
  return Error::success();
}

} // namespace gfx::spirv
