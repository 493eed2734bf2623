// Has a group's threads meet again before they leave a part of the kernel that
// holds a barrier.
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

Error separateJoins(Kernel &K, const GpuTarget &Gpu) {
  Function &F = *K.Entry;
  DominatorTree DT(F);
  Constant *Memory = nullptr;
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
      BasicBlock *Meet =
          SplitBlockPredecessors(&Join, Leaving.getArrayRef(), ".meet", &DT);
      // The driver's optimiser would remove an empty block.
      Memory = Memory ? Memory : Gpu.groupMemory(*K.M, 1);
      IRBuilder<> B(Meet->getTerminator());
      B.CreateLoad(B.getInt8Ty(), Memory, /*isVolatile=*/true);
    }
  }
  return Error::success();
}

} // namespace gfx::spirv
