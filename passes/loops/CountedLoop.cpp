#include "passes/loops/CountedLoop.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
namespace pm = llvm::PatternMatch;

namespace gfx {

std::optional<CountedLoop> CountedLoop::match(const Loop &L) {
  CountedLoop C;
  C.Preheader = L.getLoopPreheader();
  C.Header = L.getHeader();
  C.Latch = L.getLoopLatch();
  C.Index = dyn_cast<PHINode>(&C.Header->front());
  if (!C.Preheader || !C.Latch || !C.Index || C.Header->size() != 3 ||
      C.Latch->size() != 2 || !C.Index->getType()->isIntegerTy(64))
    return std::nullopt;

  auto *Test = dyn_cast<ICmpInst>(C.Index->getNextNode());
  if (!Test || Test->getPredicate() != ICmpInst::ICMP_ULT ||
      Test->getOperand(0) != C.Index || !Test->hasOneUse() ||
      !pm::match(C.Header->getTerminator(),
                 pm::m_Br(pm::m_Specific(Test), C.Body, C.Exit)))
    return std::nullopt;
  C.Count = Test->getOperand(1);

  Value *Next = C.Index->getIncomingValueForBlock(C.Latch);
  bool Counts =
      pm::match(C.Index->getIncomingValueForBlock(C.Preheader), pm::m_Zero()) &&
      Next == &C.Latch->front() &&
      pm::match(Next, pm::m_Add(pm::m_Specific(C.Index), pm::m_One()));
  if (!Counts || !L.isLoopInvariant(C.Count) || L.contains(C.Exit) ||
      C.Body == C.Latch || isa<PHINode>(C.Body->front()) ||
      !C.Latch->getSingleSuccessor())
    return std::nullopt;
  return C;
}

CountedLoop CountedLoop::create(Instruction *Position, Value *Begin,
                                Value *End) {
  CountedLoop C;
  C.Count = End;
  C.Preheader = Position->getParent();
  C.Exit = C.Preheader->splitBasicBlock(Position, "gfx.exit");
  Function *F = C.Exit->getParent();
  C.Header = BasicBlock::Create(F->getContext(), "gfx.header", F, C.Exit);
  C.Body = BasicBlock::Create(F->getContext(), "gfx.body", F, C.Exit);
  C.Latch = BasicBlock::Create(F->getContext(), "gfx.latch", F, C.Exit);
  C.Preheader->getTerminator()->setSuccessor(0, C.Header);

  IRBuilder<> B(C.Header);
  B.SetCurrentDebugLocation(Position->getDebugLoc());
  C.Index = B.CreatePHI(B.getInt64Ty(), 2, "gfx.index");
  B.CreateCondBr(B.CreateICmpULT(C.Index, End), C.Body, C.Exit);
  B.SetInsertPoint(C.Body);
  B.CreateBr(C.Latch);
  B.SetInsertPoint(C.Latch);
  C.Index->addIncoming(Begin, C.Preheader);
  C.Index->addIncoming(B.CreateNUWAdd(C.Index, B.getInt64(1)), C.Latch);
  B.CreateBr(C.Header);
  return C;
}

BlockSet CountedLoop::iterationBlocks(const DominatorTree &DT) const {
  BlockSet Blocks;
  Blocks.insert(Body);
  for (unsigned Next = 0; Next < Blocks.size(); ++Next)
    for (BasicBlock *Successor : successors(Blocks[Next]))
      if (Successor != Latch && DT.dominates(Body, Successor))
        Blocks.insert(Successor);
  return Blocks;
}

} // namespace gfx
