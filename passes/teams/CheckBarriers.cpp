// Looks at the branches that compare the thread's number with a constant.
#include "passes/teams/CheckBarriers.h"

#include "passes/clone/Clone.h"
#include "passes/common/FunctionAnalyses.h"
#include "passes/common/Team.h"
#include "passes/loops/Constants.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gfx {

/// Whether \p Test holds for some of the first \p Threads, and not for others.
static bool dividesThreads(Value *Test, Value &Thread, uint64_t Threads) {
  auto *Compare = dyn_cast<ICmpInst>(Test);
  auto *Bound =
      Compare ? dyn_cast<ConstantInt>(Compare->getOperand(1)) : nullptr;
  if (!Bound)
    return false;
  Value *Number = Compare->getOperand(0);
  while (isa<TruncInst, ZExtInst, SExtInst>(Number) &&
         Number->getType()->getIntegerBitWidth() >= 16)
    Number = cast<Instruction>(Number)->getOperand(0);
  auto Holds = [&](uint64_t Each) {
    return ICmpInst::compare(APInt(Bound->getBitWidth(), Each),
                             Bound->getValue(), Compare->getPredicate());
  };
  return Number == &Thread &&
         any_of(seq(Threads), [&](uint64_t T) { return Holds(T) != Holds(0); });
}

/// The first barrier that may follow \p From before \p Meet, or null.
static CallInst *findBarrier(BasicBlock *From, BasicBlock *Meet) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Meet);
  for (BasicBlock *Block : depth_first_ext(From, Seen))
    if (auto Found =
            find_if(*Block, [](Instruction &I) { return isBarrier(&I); });
        Found != Block->end())
      return cast<CallInst>(&*Found);
  return nullptr;
}

void checkBarriers(const ForCall &Region) {
  if (findBarriers(Region.iteration()).empty())
    return;
  Clone C(Region);
  C.flatten();
  C.simplify();
  ControlFlow Flow(C.function());
  const uint64_t Threads = constantCount(Region).value_or(2);
  for (BasicBlock &Block : C.function()) {
    auto *Fork = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Fork || !Fork->isConditional() || !Flow.alwaysRuns(&Block) ||
        !dividesThreads(Fork->getCondition(), *C.index(0), Threads))
      continue;
    BasicBlock *Meet = Flow.PDT[&Block]->getIDom()->getBlock();
    CallInst *Then = findBarrier(Fork->getSuccessor(0), Meet),
             *Else = findBarrier(Fork->getSuccessor(1), Meet);
    CallInst *Barrier = Then ? Then : Else;
    if ((Then && Else) || !Barrier ||
        !Flow.PDT.dominates(Barrier->getParent(), Fork->getSuccessor(!Then)))
      continue;
    report(Block.getContext(), Severity::Error, Place::of(*Barrier),
           "not every thread of the team reaches this barrier");
    report(Block.getContext(), Severity::Note,
           Place::of(*cast<Instruction>(Fork->getCondition())),
           "the threads part ways here");
  }
}

} // namespace gfx
