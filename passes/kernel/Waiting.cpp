#include "passes/kernel/Waiting.h"
#include "passes/common/FunctionAnalyses.h"
#include "passes/common/Users.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gfx {

/// Whether what \p Access gives may decide how long \p L goes on.
static bool steers(Instruction &Access, const Loop &L) {
  SetVector<Instruction *> Reached;
  Reached.insert(&Access);
  addAllUsers(Reached);
  return any_of(Reached, [&](Instruction *I) {
    return L.contains(I) && (I->isTerminator() || isa<StoreInst>(I));
  });
}

/// An update without a lock tries again with the value that it has just seen,
/// so it fails only while others succeed.
static bool retries(AtomicCmpXchgInst &Swap) {
  auto *Expected = dyn_cast<PHINode>(Swap.getCompareOperand());
  if (auto *Cast = dyn_cast<BitCastInst>(Swap.getCompareOperand()))
    Expected = dyn_cast<PHINode>(Cast->getOperand(0));
  return Expected && any_of(Expected->incoming_values(), [&](Value *Again) {
           if (auto *Cast = dyn_cast<BitCastInst>(Again))
             Again = Cast->getOperand(0);
           auto *Seen = dyn_cast<ExtractValueInst>(Again);
           return Seen && Seen->getAggregateOperand() == &Swap;
         });
}

std::optional<Problem> findWaiting(Function &Clone) {
  const ControlFlow Flow(Clone);
  for (Instruction &I : instructions(Clone)) {
    const Loop *L = Flow.LI.getLoopFor(I.getParent());
    auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
    if (L && (I.isAtomic() || I.isVolatile()) && !(Swap && retries(*Swap)) &&
        steers(I, *L))
      return Problem{"it may wait for another iteration, as for a lock",
                     Place::of(I), "it may wait here"};
  }
  return std::nullopt;
}

} // namespace gfx
