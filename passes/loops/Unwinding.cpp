#include "passes/loops/Unwinding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

/// A block that clang shares among everything that traps or cannot return.
bool isDeadEnd(const BasicBlock &Block) {
  return isa<UnreachableInst>(Block.getTerminator()) && !Block.isEHPad() &&
         all_of(Block, [](const Instruction &I) {
           return I.use_empty() && !isa<PHINode>(I) &&
                  none_of(I.operands(), IsaPred<Instruction>);
         });
}

class ExitCloser {
  const CountedLoop &Loop;
  BlockSet &Blocks;
  Function &F;
  IRBuilder<> B;
  AllocaInst *Exception = nullptr;
  BasicBlock *Rethrow = nullptr;
  BasicBlock *CatchAll = nullptr;

  BasicBlock *startBlock(const Twine &Name) {
    BasicBlock *Block = BasicBlock::Create(F.getContext(), Name, &F);
    Blocks.insert(Block);
    B.SetInsertPoint(Block);
    return Block;
  }

  BasicBlock *rethrowBlock() {
    if (Rethrow)
      return Rethrow;
    B.SetInsertPoint(Loop.Body, Loop.Body->begin());
    Exception = B.CreateAlloca(B.getPtrTy(), nullptr, "gfx.exception");
    Rethrow = startBlock("gfx.rethrow");
    B.CreateCall(F.getParent()->getOrInsertFunction(
                     "__gfx_rethrow", B.getVoidTy(), B.getPtrTy()),
                 B.CreateLoad(B.getPtrTy(), Exception))
        ->setDoesNotReturn();
    B.CreateUnreachable();
    return Rethrow;
  }

  BasicBlock *catchAllBlock() {
    if (CatchAll)
      return CatchAll;
    BasicBlock *Next = rethrowBlock();
    CatchAll = startBlock("gfx.catch");
    B.CreateLandingPad(StructType::get(B.getPtrTy(), B.getInt32Ty()), 1);
    B.CreateBr(Next);
    return CatchAll;
  }

  BasicBlock *replacementFor(BasicBlock &Outside) {
    if (Outside.isEHPad())
      return catchAllBlock();
    if (!isDeadEnd(Outside))
      return rethrowBlock();
    ValueToValueMapTy Unused;
    BasicBlock *Copy = CloneBasicBlock(&Outside, Unused, "", &F);
    Blocks.insert(Copy);
    return Copy;
  }

  void redirect(BasicBlock &Block) {
    Instruction *Last = Block.getTerminator();
    if (isa<ResumeInst>(Last)) {
      Last->eraseFromParent();
      BranchInst::Create(rethrowBlock(), &Block);
      return;
    }
    for (unsigned Index = 0; Index < Last->getNumSuccessors(); ++Index) {
      BasicBlock *Next = Last->getSuccessor(Index);
      if (Next == Loop.Latch || Blocks.contains(Next))
        continue;
      Next->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
      Last->setSuccessor(Index, replacementFor(*Next));
    }
  }

  void catchEverything(LandingPadInst &Pad) {
    unsigned Count = Pad.getNumClauses();
    if (!Count || !Pad.isCatch(Count - 1) ||
        !Pad.getClause(Count - 1)->isNullValue())
      Pad.addClause(ConstantPointerNull::get(B.getPtrTy()));
    B.SetInsertPoint(Pad.getNextNode());
    B.CreateStore(B.CreateExtractValue(&Pad, 0), Exception);
  }

public:
  ExitCloser(const CountedLoop &Loop, BlockSet &Blocks)
      : Loop(Loop), Blocks(Blocks), F(*Loop.Body->getParent()),
        B(F.getContext()) {}

  void run() {
    for (BasicBlock *Block : SmallVector<BasicBlock *>(Blocks.getArrayRef()))
      redirect(*Block);
    if (!Rethrow)
      return;
    for (BasicBlock *Block : Blocks)
      if (LandingPadInst *Pad = Block->getLandingPadInst())
        catchEverything(*Pad);
  }
};

} // namespace

Instruction *findEarlyExit(const CountedLoop &Loop, const BlockSet &Blocks) {
  BlockSet Normal;
  Normal.insert(Loop.Body);
  for (unsigned Index = 0; Index < Normal.size(); ++Index) {
    Instruction *Last = Normal[Index]->getTerminator();
    if (isa<ReturnInst>(Last) || Normal[Index]->hasAddressTaken())
      return Last;
    for (BasicBlock *Next : successors(Last)) {
      if (Next == Loop.Latch || Next->isEHPad() || isDeadEnd(*Next))
        continue;
      if (!Blocks.contains(Next))
        return Last;
      Normal.insert(Next);
    }
  }
  return nullptr;
}

void closeExits(const CountedLoop &Loop, BlockSet &Blocks) {
  ExitCloser(Loop, Blocks).run();
}

} // namespace gfx
