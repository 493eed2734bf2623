// Loads are not hoisted yet, so one from a fixed address counts as fixed.
#include "passes/clone/Reducers.h"
#include "passes/clone/Invariants.h"
#include "passes/loops/Marks.h"

using namespace llvm;

namespace gfx {

static bool isFixed(Value *Address, const Invariants &Invariant) {
  while (!Invariant.contains(Address)) {
    auto *Load = dyn_cast<LoadInst>(Address->stripInBoundsConstantOffsets());
    if (!Load || !Load->isSimple())
      return false;
    Address = Load->getPointerOperand();
  }
  return true;
}

bool exposeReducers(Function &F) {
  SmallVector<CallBase *> Tests = callsTo(F, "__gfx_is_reduced");
  if (Tests.empty())
    return false;
  const Invariants Invariant(F);
  // One reducer may have updates of both kinds.
  const bool AreFixed = all_of(Tests, [&](CallBase *Test) {
    return isFixed(Test->getArgOperand(0), Invariant);
  });
  for (CallBase *Test : Tests) {
    Test->replaceAllUsesWith(ConstantInt::get(Test->getType(), AreFixed));
    eraseCall(*Test);
  }
  return true;
}

} // namespace gfx
