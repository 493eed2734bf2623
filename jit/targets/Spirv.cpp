// SPIR-V 1.2 for Level Zero and OpenCL. Its only extension is for shuffles, on
// a device that has sub-groups.
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Optimize.h"
#include "jit/spirv/Legalize.h"
#include "jit/spirv/SubGroups.h"
#include "jit/spirv/Translator.h"
#include "jit/targets/Targets.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace gfx {
namespace {

/// The driver optimises again, for a machine that it knows. So this leaves out
/// what suits only some machines, and what invents wide integers and pointer
/// inductions.
constexpr StringLiteral Pipeline =
    "function(scalarize-all,sroa,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(loop-unroll-full),sroa,gvn,"
    "instcombine<no-verify-fixpoint>,infer-alignment,simplifycfg,"
    "scalarize-all,adce)";

class SpirvTarget : public GpuTarget {
public:
  SpirvTarget(std::unique_ptr<TargetMachine> Machine,
              ArrayRef<unsigned> SubGroupSizes)
      : GpuTarget(std::move(Machine)), SubGroupSizes(SubGroupSizes) {}

  std::vector<Stage> stages() const override {
    std::vector<Stage> Stages = gpuStages(*this);
    Stages.insert(
        Stages.end(),
        {{"sub-groups",
          [this](Kernel &K) {
            return subGroupSize() > 1 ? spirv::requireSubGroups(K)
                                      : Error::success();
          }},
         {"optimize", [](Kernel &K) { return runPasses(K, Pipeline); }},
         {"math", [this](Kernel &K) { return lowerMath(K, *this); }},
         {"aggregates", spirv::splitAggregates},
         {"wide", expandWideOperations},
         {"intrinsics", spirv::expandIntrinsics},
         {"halves", spirv::splitIntegers},
         {"integers", spirv::widenIntegers},
         {"fork", [this](Kernel &K) { return spirv::openWithFork(K, *this); }},
         {"joins",
          [this](Kernel &K) { return spirv::separateJoins(K, *this); }},
         {"pointers", spirv::rebuildPointers},
         {"finish", spirv::finish}});
    return Stages;
  }

  Value *threadId(IRBuilder<> &B) const override {
    return position(B, spirv::ThreadIdName);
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
    emitBarrier(B, spirv::GroupScope, spirv::GroupMemory);
  }

  void synchronizeGroup(IRBuilder<> &B, bool /*InStep*/) const override {
    emitBarrier(B, spirv::GroupScope, spirv::GroupMemory | spirv::GlobalMemory);
  }

  unsigned subGroupSize() const override {
    return is_contained(SubGroupSizes, spirv::SubGroupSize)
               ? spirv::SubGroupSize
               : 1;
  }
  /// A sub-group's barrier needs all of its threads.
  unsigned smallestCluster() const override {
    return std::max(subGroupSize(), 2U);
  }
  Value *exchangeWord(IRBuilder<> &B, Value *Word, unsigned Distance,
                      unsigned /*ClusterSize*/) const override {
    return spirv::emitShuffle(B, Word, Distance);
  }
  void synchronizeCluster(IRBuilder<> &B, unsigned ClusterSize) const override {
    emitBarrier(B,
                ClusterSize > subGroupSize() ? spirv::GroupScope
                                             : spirv::SubGroupScope,
                spirv::GroupMemory | spirv::GlobalMemory);
  }

  // An Intel GPU has 64 registers for each thread, at its usual SIMD width.
  unsigned carriedWords() const override { return 16; }
  unsigned prefetchedWords() const override { return 8; }

  bool passesOffsets() const override { return true; }
  void markEntry(Function &Entry, const Mapping &Map) const override {
    IRBuilder<> B(Entry.getContext());
    auto Size = [&](unsigned N) {
      return ConstantAsMetadata::get(B.getInt32(N));
    };
    Entry.setCallingConv(CallingConv::SPIR_KERNEL);
    Entry.setConvergent();
    Entry.setMetadata("reqd_work_group_size",
                      MDNode::get(B.getContext(), {Size(Map.Grid.GroupSize),
                                                   Size(1), Size(1)}));
  }

  Value *callMath(IRBuilder<> &B, const MathFunction &Math, Type *Result,
                  ArrayRef<Value *> Args) const override {
    return spirv::callBuiltin(B, "__spirv_ocl_" + Math.OpenClName, Result,
                              Args);
  }

  bool hasAtomicFloatAdd() const override { return false; }

private:
  static void emitBarrier(IRBuilder<> &B, spirv::Scope Among, unsigned Memory) {
    Value *Scope = B.getInt32(Among);
    Value *Order = B.getInt32(spirv::SequentiallyConsistent | Memory);
    CallInst *Call = spirv::callBuiltin(B, spirv::BarrierName, B.getVoidTy(),
                                        {Scope, Scope, Order});
    // Or else the optimiser would give each side of a branch its own copy.
    Call->getCalledFunction()->setConvergent();
  }

  static Value *position(IRBuilder<> &B, StringRef Name) {
    CallInst *Id = spirv::callBuiltin(B, Name, B.getInt64Ty(), {B.getInt32(0)});
    Id->setDoesNotAccessMemory();
    Id->addFnAttr(Attribute::WillReturn);
    Id->addRangeRetAttr(ConstantRange(APInt(64, 0), APInt(64, 1U << 31)));
    return B.CreateTrunc(Id, B.getInt32Ty());
  }

  SmallVector<unsigned> SubGroupSizes;
};

/// The same stages, with the Translator in place of LLVM's back end.
class TranslatorTarget final : public SpirvTarget {
public:
  TranslatorTarget(std::string Program, ArrayRef<unsigned> SubGroupSizes)
      : SpirvTarget(nullptr, SubGroupSizes), Program(std::move(Program)) {}

  void adoptLayout(Module &M) const override {
    spirv::adoptTranslatorLayout(M);
  }
  Expected<std::string> write(Module &M) const override {
    return spirv::translate(M, Program);
  }

private:
  std::string Program;
};

TargetOrError createBackEndTarget(ArrayRef<unsigned> SubGroupSizes) {
  // Not every build of LLVM has this back end, so its name cannot be linked to.
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  // The back end learns of extensions only from its command line.
  if (cl::Option *Allowed = cl::getRegisteredOptions().lookup("spirv-ext");
      Allowed && is_contained(SubGroupSizes, spirv::SubGroupSize))
    Allowed->addOccurrence(0, "spirv-ext",
                           ("+" + spirv::SubGroupExtension).str());
  // At any higher level, the back end would undo the legalising stages.
  auto Machine = createMachine("spirv64v1.2-unknown-unknown", "", "",
                               CodeGenOptLevel::None);
  if (Machine)
    return std::make_unique<SpirvTarget>(std::move(*Machine), SubGroupSizes);
  consumeError(Machine.takeError());
  return refuse("this LLVM has no SPIR-V back end: install llvm-spirv-" +
                Twine(LLVM_VERSION_MAJOR) + ", then run CMake again");
}

} // namespace

TargetOrError createSpirvTarget(ArrayRef<unsigned> SubGroupSizes) {
  if (std::string Program = spirv::findTranslator(); !Program.empty())
    return std::make_unique<TranslatorTarget>(std::move(Program),
                                              SubGroupSizes);
  return createBackEndTarget(SubGroupSizes);
}

std::string describeSpirvWriter() {
  if (std::string Program = spirv::findTranslator(); !Program.empty())
    return "SPIRV-LLVM-Translator, " + Program;
  if (Error Failure = createBackEndTarget({}).takeError())
    return "none; " + toString(std::move(Failure));
  return "LLVM's back end";
}

} // namespace gfx
