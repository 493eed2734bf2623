// Two of them take time in proportion to the square of a size: strength
// reduction to that of a function, and instruction selection to that of a
// block.
#include "jit/kernel/BackEnd.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned LargeKernel = 1500, LongestBlock = 1500;

struct SplitLongBlocks final : FunctionPass {
  static inline char Id = 0;
  SplitLongBlocks() : FunctionPass(Id) {}

  bool runOnFunction(Function &F) override {
    SmallVector<Instruction *> Starts;
    for (BasicBlock &Block : F) {
      // These two kinds must stay in the block's first part.
      unsigned Length = 0;
      for (Instruction &I : reverse(Block)) {
        if (isa<PHINode, AllocaInst>(I))
          break;
        if (++Length % LongestBlock == 0)
          Starts.push_back(&I);
      }
    }
    for (Instruction *Start : Starts)
      Start->getParent()->splitBasicBlock(Start);
    return !Starts.empty();
  }
};

} // namespace

BackEndPasses::BackEndPasses(Module &M)
    : IsLarge(M.getInstructionCount() > LargeKernel) {}

void BackEndPasses::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  const StringRef Name = IsLarge && Info ? Info->getPassArgument() : "";
  if (Name == "slsr") {
    delete Next;
    return;
  }
  PassManager::add(Next);
  // That pass would join the parts again.
  if (Name == "codegenprepare")
    PassManager::add(new SplitLongBlocks);
}

} // namespace gfx
