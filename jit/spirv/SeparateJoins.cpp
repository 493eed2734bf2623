// Gives each stretch of a kernel between barriers one way in and one way out,
// as PoCL needs.
//
// PoCL copies the rest of the kernel for each edge out of such a part, and then
// sends every thread down the copy that the first one took. So the edges to one
// block must first become one edge.
//
//   if (uniform) {                 if (uniform) {
//     barrier                        barrier
//     if (thread == 0)      =>       if (thread == 0)
//       atomic add                     atomic add
//   }                                load volatile i8
//                                  }
//
// It also takes each target of a branch that directly follows a barrier for the
// start of a stretch. If their paths meet, it may drop one. So something must
// stand between the barrier and the branch.
#include "jit/spirv/Legalize.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx::spirv {

/// The blocks that dominate a barrier, each before those that dominate it.
static SmallVector<BasicBlock *> findOpenings(Function &F,
                                              const DominatorTree &DT) {
  SmallPtrSet<const DomTreeNode *, 16> Seen;
  for (CallInst *Call : collect<CallInst>(F))
    if (Call->isConvergent())
      for (DomTreeNode *Node = DT.getNode(Call->getParent());
           Node && Seen.insert(Node).second;)
        Node = Node->getIDom();

  SmallVector<BasicBlock *> Openings;
  for (const DomTreeNode *Node : post_order(DT.getRootNode()))
    if (Seen.contains(Node))
      Openings.push_back(Node->getBlock());
  return Openings;
}

static bool isGroupBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName().contains(BarrierName) &&
         cast<ConstantInt>(Call->getArgOperand(0))->equalsInt(GroupScope);
}

static bool forksAtBarrier(BasicBlock &Block) {
  auto Last =
      find_if(reverse(Block), std::mem_fn(&Instruction::mayHaveSideEffects));
  if (Last == Block.rend() || !isGroupBarrier(*Last) || succ_size(&Block) < 2)
    return false;
  DenseMap<BasicBlock *, BasicBlock *> ReachedFrom;
  for (BasicBlock *Start : successors(&Block))
    for (SmallVector<BasicBlock *> Pending{Start}; !Pending.empty();) {
      BasicBlock *Next = Pending.pop_back_val();
      auto [Entry, IsNew] = ReachedFrom.try_emplace(Next, Start);
      if (Entry->second != Start)
        return true;
      if (IsNew && none_of(*Next, isGroupBarrier))
        append_range(Pending, successors(Next));
    }
  return false;
}

Error separateJoins(Kernel &K, const GpuTarget &Gpu) {
  Function &F = *K.Entry;
  DominatorTree DT(F);
  Constant *Memory = nullptr;
  // The driver's optimiser would remove anything less.
  auto Hold = [&](BasicBlock &Block) {
    Memory = Memory ? Memory : Gpu.groupMemory(*K.M, 1);
    IRBuilder<> B(Block.getTerminator());
    B.CreateLoad(B.getInt8Ty(), Memory, /*isVolatile=*/true);
  };
  for (BasicBlock *Opening : findOpenings(F, DT)) {
    for (BasicBlock &Join : F) {
      if (DT.dominates(Opening, &Join) || DT.dominates(&Join, Opening))
        continue;
      SmallSetVector<BasicBlock *, 4> Leaving;
      for (BasicBlock *From : predecessors(&Join))
        if (DT.dominates(Opening, From))
          Leaving.insert(From);
      if (Leaving.size() < 2)
        continue;
      Hold(*SplitBlockPredecessors(&Join, Leaving.getArrayRef(), ".meet", &DT));
    }
  }
  for (BasicBlock &Block : F)
    if (forksAtBarrier(Block))
      Hold(Block);
  return Error::success();
}

} // namespace gfx::spirv
