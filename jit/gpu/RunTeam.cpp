// Has a group run a team. The team's variables go to group memory, and its
// threads and barriers become the group's.
//
// If the group is smaller than the team, or if the device would not survive
// threads that part ways around a barrier, the body is split as for the CPU.
#include "jit/gpu/Gpu.h"

#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "passes/common/SplitTeam.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;

namespace gfx {
namespace {

class Group final : public TeamWorkers {
public:
  Group(Kernel &K, const GpuTarget &Gpu)
      : TeamWorkers(K.Map.ClusterSize), K(K), Gpu(Gpu) {}

  Value *number(IRBuilder<> &B) const override {
    Value *Id = Gpu.threadId(B);
    B.CreateAssumption(B.CreateICmpULT(Id, B.getInt32(Count)));
    return B.CreateZExt(Id, B.getInt64Ty());
  }
  void wait(IRBuilder<> &B) const override { Gpu.synchronizeGroup(B); }

  /// Each worker raises the flag of its rank.
  Value *greatest(IRBuilder<> &B, Value *Rank) const override {
    Constant *Flags = Gpu.groupMemory(*K.M, TeamOverheadBytes);
    auto Flag = [&](Value *Which) {
      return B.CreateInBoundsGEP(B.getInt32Ty(), Flags, Which);
    };
    wait(B);
    for (unsigned Which : {1, 2})
      B.CreateStore(B.getInt32(0), Flag(B.getInt32(Which)));
    wait(B);
    B.CreateStore(Rank, Flag(Rank));
    wait(B);
    return B.CreateBinaryIntrinsic(
        Intrinsic::umax, B.CreateLoad(B.getInt32Ty(), Flag(B.getInt32(1))),
        B.CreateLoad(B.getInt32Ty(), Flag(B.getInt32(2))));
  }

private:
  Kernel &K;
  const GpuTarget &Gpu;
};

/// If so, the hardware would mistake a thread at a join for one at a barrier.
bool mayJoinAfterBarrier(Function &Body) {
  const SmallVector<CallInst *> Joins = findTeamCalls(Body, TeamCall::Join);
  return any_of(findTeamCalls(Body, TeamCall::Barrier), [&](CallInst *Barrier) {
    return any_of(Joins, [&](CallInst *Join) {
      return isPotentiallyReachable(Barrier, Join);
    });
  });
}

} // namespace

uint64_t sharedBytes(AllocaInst &Local) {
  return alignTo(totalSize(&Local), std::max(Local.getAlign(), Align(16)));
}

void moveToGroupMemory(AllocaInst &Local, const GpuTarget &Gpu, unsigned Copies,
                       Value *Number) {
  auto *Memory = cast<GlobalVariable>(Gpu.groupMemory(
      *Local.getModule(),
      Copies == 1 ? totalSize(&Local) : Copies * sharedBytes(Local)));
  Memory->setAlignment(std::max(Local.getAlign(), *Memory->getAlign()));
  for (User *U : to_vector(Local.users()))
    if (cast<Instruction>(U)->isLifetimeStartOrEnd())
      cast<Instruction>(U)->eraseFromParent();
  IRBuilder<> B(Copies > 1 ? cast<Instruction>(Number)->getNextNode()
                           : &*Local.getFunction()
                                   ->getEntryBlock()
                                   .getFirstNonPHIOrDbgOrAlloca());
  Value *Own = B.Insert(new AddrSpaceCastInst(Memory, Local.getType()));
  if (Copies > 1)
    Own = B.CreatePtrAdd(Own,
                         B.CreateMul(Number, B.getInt32(sharedBytes(Local))));
  replace(&Local, Own);
}

Error runTeam(Kernel &K, const GpuTarget &Gpu) {
  if (K.TeamSize == 0)
    return Error::success();
  Function &Body = *K.Body;
  IRBuilder<> B(Body.getContext());
  SmallVector<AllocaInst *> Shared = findSharedLocals(Body);
  const bool IsAlone = K.Map.Kind == PlanKind::Plain;

  // The group's next team must not touch what this one still uses.
  if (K.Map.Strided && !IsAlone &&
      !(Shared.empty() && findBarriers(Body).empty())) {
    BasicBlock *End = BasicBlock::Create(B.getContext(), "end", &Body);
    for (ReturnInst *Return : collect<ReturnInst>(Body)) {
      IRBuilder<>(Return).CreateBr(End);
      Return->eraseFromParent();
    }
    B.SetInsertPoint(End);
    emitTeamCall(B, TeamCall::Join);
    B.CreateRetVoid();
  }

  Group Workers(K, Gpu);
  const bool InStep = hasUniformBarriers(Body);
  if (IsAlone) {
    splitTeam(Body, B.getInt64(K.TeamSize), TeamWorkers());
  } else if (Workers.Count < K.TeamSize ||
             !(InStep ||
               (Gpu.hasIndependentThreads() && !mayJoinAfterBarrier(Body)))) {
    splitTeam(Body, B.getInt64(K.TeamSize), Workers);
  } else {
    for (CallInst *Call : collect<CallInst>(Body)) {
      B.SetInsertPoint(Call);
      if (teamCallOf(Call) == TeamCall::Thread) {
        replace(Call, Workers.number(B));
      } else if (isBarrier(Call)) {
        Gpu.synchronizeGroup(B, InStep);
        Call->eraseFromParent();
      }
    }
  }

  for (CallInst *Share : findTeamCalls(Body, TeamCall::Share))
    Share->eraseFromParent();
  if (!IsAlone)
    for (AllocaInst *Local : Shared)
      moveToGroupMemory(*Local, Gpu);
  return runPasses(K, "function(sroa,instcombine<no-verify-fixpoint>)");
}

} // namespace gfx
