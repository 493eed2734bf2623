// SPIR-V 1.2 without extensions, for Level Zero and OpenCL.
#include "jit/Stages.h"
#include "jit/spirv/Legalize.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace gfx {
namespace {

/// The driver optimises again, for a machine that it knows. So this leaves out
/// what suits only some machines, and what invents wide integers and pointer
/// inductions.
constexpr StringLiteral Pipeline =
    "function(scalarizer<load-store>,sroa,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(loop-unroll-full),sroa,gvn,"
    "instcombine<no-verify-fixpoint>,infer-alignment,simplifycfg,"
    "scalarizer<load-store>,adce)";

class SpirvTarget final : public GpuTarget {
public:
  using GpuTarget::GpuTarget;

  std::vector<Stage> stages() const override {
    std::vector<Stage> Stages = sharedStages();
    Stages.insert(
        Stages.end(),
        {{"optimize", [](Kernel &K) { return runPasses(K, Pipeline); }},
         {"math", [this](Kernel &K) { return lowerMath(K, *this); }},
         {"aggregates", spirv::splitAggregates},
         {"wide", expandWideOperations},
         {"intrinsics", spirv::expandIntrinsics},
         {"halves", spirv::splitIntegers},
         {"integers", spirv::widenIntegers},
         {"pointers", spirv::rebuildPointers},
         {"finish", spirv::finish}});
    return Stages;
  }

  Value *threadId(IRBuilder<> &B) const override {
    return position(B, "__spirv_BuiltInLocalInvocationId");
  }
  Value *groupId(IRBuilder<> &B) const override {
    return position(B, "__spirv_BuiltInWorkgroupId");
  }
  Value *groupCount(IRBuilder<> &B) const override {
    return position(B, "__spirv_BuiltInNumWorkgroups");
  }
  /// Some drivers count the threads of a whole grid in 32 bits.
  uint32_t maxGroups(unsigned GroupSize) const override {
    return std::min<uint32_t>(UINT32_MAX / GroupSize, INT32_MAX);
  }

  void barrier(IRBuilder<> &B) const override {
    Value *Scope = B.getInt32(spirv::GroupScope);
    Value *Order =
        B.getInt32(spirv::SequentiallyConsistent | spirv::GroupMemory);
    CallInst *Call = spirv::callBuiltin(B, "__spirv_ControlBarrier",
                                        B.getVoidTy(), {Scope, Scope, Order});
    // Or else the optimiser would give each side of a branch its own copy.
    Call->getCalledFunction()->setConvergent();
  }

  bool passesOffsets() const override { return true; }
  void markEntry(Function &Entry, unsigned GroupSize) const override {
    IRBuilder<> B(Entry.getContext());
    auto Size = [&](unsigned N) {
      return ConstantAsMetadata::get(B.getInt32(N));
    };
    Entry.setCallingConv(CallingConv::SPIR_KERNEL);
    Entry.setConvergent();
    Entry.setMetadata(
        "reqd_work_group_size",
        MDNode::get(B.getContext(), {Size(GroupSize), Size(1), Size(1)}));
  }

  Value *callMath(IRBuilder<> &B, const MathFunction &Math, Type *Result,
                  ArrayRef<Value *> Args) const override {
    return spirv::callBuiltin(B, "__spirv_ocl_" + Math.OpenClName, Result,
                              Args);
  }

  bool hasAtomicFloatAdd() const override { return false; }

private:
  static Value *position(IRBuilder<> &B, StringRef Name) {
    CallInst *Id = spirv::callBuiltin(B, Name, B.getInt64Ty(), {B.getInt32(0)});
    Id->setDoesNotAccessMemory();
    Id->addFnAttr(Attribute::WillReturn);
    Id->addRangeRetAttr(ConstantRange(APInt(64, 0), APInt(64, 1U << 31)));
    return B.CreateTrunc(Id, B.getInt32Ty());
  }
};

} // namespace

TargetOrError createSpirvTarget() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // At any higher level, the back end would undo the legalising stages.
  auto Machine = createMachine("spirv64v1.2-unknown-unknown", "", "",
                               CodeGenOptLevel::None);
  if (!Machine)
    return Machine.takeError();
  return std::make_unique<SpirvTarget>(std::move(*Machine));
}

} // namespace gfx
