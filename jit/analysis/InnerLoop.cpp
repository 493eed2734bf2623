// Recognises counted inner loops.
#include "jit/analysis/InnerLoop.h"
#include "passes/common/Costs.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
namespace pm = llvm::PatternMatch;

namespace gfx {

std::optional<InnerLoop> InnerLoop::match(Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != Latch)
    return std::nullopt;
  ICmpInst *Test = L.getLatchCmpInst();
  Value *Counter = nullptr;
  if (!Test || Test->getPredicate() != ICmpInst::ICMP_NE ||
      Latch->getTerminator()->getSuccessor(0) != L.getHeader() ||
      !L.isLoopInvariant(Test->getOperand(1)) ||
      !pm::match(Test->getOperand(0),
                 pm::m_Add(pm::m_Value(Counter), pm::m_One())))
    return std::nullopt;
  auto *Index = dyn_cast<PHINode>(Counter);
  if (!Index || Index->getParent() != L.getHeader() ||
      Index->getIncomingValueForBlock(Latch) != Test->getOperand(0) ||
      !pm::match(Index->getIncomingValueForBlock(L.getLoopPreheader()),
                 pm::m_Zero()))
    return std::nullopt;
  return InnerLoop{&L, Index, Test};
}

std::optional<uint64_t> InnerLoop::constantTrips() const {
  auto *Known = dyn_cast<ConstantInt>(trips());
  return Known ? std::optional(Known->getZExtValue()) : std::nullopt;
}

SmallVector<PHINode *> InnerLoop::carried() const {
  SmallVector<PHINode *> Phis;
  for (PHINode &Phi : L->getHeader()->phis())
    if (&Phi != Index)
      Phis.push_back(&Phi);
  return Phis;
}

bool InnerLoop::isParallel() const {
  return findOptionMDForLoop(L, "gfx.loop.parallel");
}

bool InnerLoop::mayReorder() const {
  return isParallel() || findOptionMDForLoop(L, "gfx.loop.simd");
}

bool isReducible(const ControlFlow &Flow) {
  ReversePostOrderTraversal<const Function *> Order(
      Flow.DT.getRoot()->getParent());
  return !containsIrreducibleCFG<const BasicBlock *>(Order, Flow.LI);
}

SmallVector<InnerLoop> innerLoops(const ControlFlow &Flow) {
  SmallVector<InnerLoop> Found;
  if (!isReducible(Flow))
    return Found;
  for (Loop *L : Flow.LI.getLoopsInPreorder())
    if (std::optional<InnerLoop> Counted = InnerLoop::match(*L))
      Found.push_back(*Counted);
  return Found;
}

double frequencyOf(const BasicBlock *Block, const ControlFlow &Flow) {
  double Times = 1;
  for (Loop *L = Flow.LI.getLoopFor(Block); L; L = L->getParentLoop()) {
    std::optional<InnerLoop> Counted = InnerLoop::match(*L);
    Times *= Counted && Counted->constantTrips() ? *Counted->constantTrips()
                                                 : AssumedTrips;
  }
  return Times;
}

} // namespace gfx
