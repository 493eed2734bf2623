// A driver may deal the threads of a group to sub-groups in any order. So a
// kernel that uses them numbers its threads by their places in them instead.
//
//   LocalInvocationId   =>   SubgroupId * 16 + SubgroupLocalInvocationId
//
// Only a group's last sub-group may be short, so each number is still taken
// once. Most other kernels leave the size to the driver.
#include "jit/spirv/SubGroups.h"
#include "jit/spirv/Legalize.h"

using namespace llvm;

namespace gfx::spirv {

constexpr StringLiteral ShuffleName = "__spirv_SubgroupShuffleXorINTEL";
constexpr StringLiteral RequiredSize = "intel_reqd_sub_group_size";

Value *emitShuffle(IRBuilder<> &B, Value *Word, unsigned Distance) {
  CallInst *Call =
      callBuiltin(B, ShuffleName, B.getInt32Ty(), {Word, B.getInt32(Distance)});
  Call->getCalledFunction()->setConvergent();
  return Call;
}

static bool calls(const CallInst *Call, StringRef Builtin) {
  return Call->getCalledOperand()->getName().contains(Builtin);
}

static bool needsSubGroup(const CallInst *Call) {
  if (calls(Call, BarrierName))
    return cast<ConstantInt>(Call->getArgOperand(0))->equalsInt(SubGroupScope);
  return calls(Call, ShuffleName);
}

static Value *emitPlace(IRBuilder<> &B, StringRef Name, unsigned Count) {
  CallInst *Place = callBuiltin(B, Name, B.getInt32Ty(), {});
  Place->setDoesNotAccessMemory();
  Place->addFnAttr(Attribute::WillReturn);
  Place->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, Count)));
  return Place;
}

Error requireSubGroups(Kernel &K) {
  SmallVector<CallInst *> Calls = collect<CallInst>(*K.Entry);
  bool Exchanges = any_of(Calls, needsSubGroup);
  // A wider sub-group would leave each thread of a register tile too few
  // registers.
  if (!Exchanges && K.Map.LeastResidentGroups == 1)
    return Error::success();

  IRBuilder<> B(&*K.Entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  K.Entry->setMetadata(
      RequiredSize, MDNode::get(B.getContext(), ConstantAsMetadata::get(
                                                    B.getInt32(SubGroupSize))));
  if (!Exchanges)
    return Error::success();
  Value *Which = emitPlace(B, "__spirv_BuiltInSubgroupId",
                           divideCeil(K.Map.Grid.GroupSize, SubGroupSize));
  Value *Place =
      emitPlace(B, "__spirv_BuiltInSubgroupLocalInvocationId", SubGroupSize);
  Value *Thread =
      B.CreateZExt(B.CreateOr(B.CreateShl(Which, Log2_32(SubGroupSize)), Place),
                   B.getInt64Ty());
  for (CallInst *Call : Calls)
    if (calls(Call, ThreadIdName))
      replace(Call, Thread);
  return Error::success();
}

bool usesSubGroups(const Module &M) {
  return M.getFunction(GFX_KERNEL_NAME)->hasMetadata(RequiredSize);
}

} // namespace gfx::spirv
