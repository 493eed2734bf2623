// Settles the size of a team, and has one thread run all of it where no group
// is to.
#include "jit/prepare/Prepare.h"

#include "jit/kernel/Optimize.h"
#include "passes/common/SplitTeam.h"

using namespace llvm;

namespace gfx {

Error sizeTeam(Kernel &K) {
  for (const AllocaInst *Local : collect<AllocaInst>(*K.Body))
    if (isa<Argument>(Local->getArraySize()))
      return refuse("an array of variable length needs --value");
  SmallVector<CallInst *> Sizes = findTeamCalls(*K.Body, TeamCall::Size);
  if (Sizes.empty())
    return Error::success();
  auto *Size = dyn_cast<ConstantInt>(Sizes.front()->getArgOperand(0));
  if (!Size)
    return refuse("the size of a team needs --value");
  if (Size->isZero() || Size->getZExtValue() > GFX_MAX_TEAM_SIZE)
    return refuse("a team has from 1 to " + Twine(GFX_MAX_TEAM_SIZE) +
                  " threads");
  if (!K.Reductions.empty())
    return refuse("a team cannot have a reduction parameter");
  K.TeamSize = Size->getZExtValue();
  for (CallInst *Call : Sizes)
    Call->eraseFromParent();
  for (CallInst *Thread : findTeamCalls(*K.Body, TeamCall::Thread))
    Thread->addRangeRetAttr(ConstantRange(APInt(64, 0), Size->getValue()));

  // A lone thread is an ordinary iteration. But two that wait for one lock
  // must not be neighbours in a group.
  if (K.TeamSize == 1 && collect<AtomicCmpXchgInst>(*K.Body).empty()) {
    for (CallInst *Thread : findTeamCalls(*K.Body, TeamCall::Thread))
      replace(Thread, Constant::getNullValue(Thread->getType()));
    for (CallInst *Call : collect<CallInst>(*K.Body))
      if (teamCallOf(Call) != TeamCall::None)
        Call->eraseFromParent();
    K.TeamSize = 0;
  }
  return runPasses(K, "function(sroa,instcombine<no-verify-fixpoint>,"
                      "simplifycfg)");
}

Error serializeTeam(Kernel &K) {
  if (K.TeamSize == 0)
    return Error::success();
  splitTeam(
      *K.Body,
      IRBuilder<>(K.M->getContext()).getInt64(std::exchange(K.TeamSize, 0)),
      TeamWorkers());
  for (CallInst *Share : findTeamCalls(*K.Body, TeamCall::Share))
    Share->eraseFromParent();
  return runPasses(K, "function(sroa,simplifycfg)");
}

} // namespace gfx
