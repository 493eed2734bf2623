// Spreads variation from operands to users, and from branches to the phis where
// their paths meet.
#include "passes/common/Divergence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace gfx {

Divergence::Divergence(ArrayRef<const Value *> Sources, const ControlFlow &Flow)
    : Flow(Flow) {
  for (const Value *Source : Sources)
    add(Source);
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    if (const auto *Branch = dyn_cast<Instruction>(V);
        Branch && Branch->isTerminator() && Branch->getNumSuccessors() > 1)
      split(*Branch->getParent());
    for (const User *U : V->users())
      add(U);
  }
}

void Divergence::add(const Value *V) {
  if (Varying.insert(V).second)
    Pending.push_back(V);
}

void Divergence::addPhis(const BasicBlock &Block) {
  // All lanes reach a header by the same edge.
  if (!Flow.LI.isLoopHeader(&Block))
    for (const PHINode &Phi : Block.phis())
      add(&Phi);
}

static SetVector<const BasicBlock *> blocksBetween(const BasicBlock &Fork,
                                                   const BasicBlock *Join) {
  SetVector<const BasicBlock *> Found;
  auto Follow = [&](const BasicBlock *From) {
    for (const BasicBlock *To : successors(From))
      if (To != Join)
        Found.insert(To);
  };
  Follow(&Fork);
  for (unsigned Next = 0; Next < Found.size(); ++Next)
    Follow(Found[Next]);
  return Found;
}

void Divergence::split(const BasicBlock &Fork) {
  for (const DomTreeNode *Node = Flow.PDT.getNode(&Fork)->getIDom();;
       Node = Node->getIDom()) {
    const BasicBlock *Join = Node->getBlock();
    SetVector<const BasicBlock *> Between = blocksBetween(Fork, Join);
    // Lanes that arrive in different trips of a loop have not met.
    if (Join && any_of(Between, [&](const BasicBlock *Block) {
          return Flow.LI.isLoopHeader(Block) &&
                 Flow.LI.getLoopFor(Block)->contains(Join);
        }))
      continue;
    for (const BasicBlock *Block : Between) {
      Partial.insert(Block);
      addPhis(*Block);
    }
    if (Join)
      addPhis(*Join);
    return;
  }
}

} // namespace gfx
