// The parts of a target that are the same for all, or for all GPUs.
#include "jit/Target.h"
#include "jit/Stages.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace gfx {

Expected<std::unique_ptr<TargetMachine>> createMachine(StringRef TripleName,
                                                       StringRef Cpu,
                                                       StringRef Features,
                                                       CodeGenOptLevel Level) {
  Triple Name(TripleName);
  std::string Reason;
  const llvm::Target *Found = TargetRegistry::lookupTarget(Name, Reason);
  if (!Found)
    return refuse(Reason);
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      Name, Cpu, Features, Options, Reloc::PIC_, std::nullopt, Level));
}

Constant *GpuTarget::groupMemory(Module &M, uint64_t Bytes) const {
  Type *Ty = ArrayType::get(Type::getInt8Ty(M.getContext()), Bytes);
  // PoCL gives each group its own copy only if the name starts like this.
  auto *Memory = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      UndefValue::get(Ty), GFX_KERNEL_NAME ".memory", nullptr,
      GlobalValue::NotThreadLocal, GroupSpace);
  Memory->setAlignment(Align(16));
  return Memory;
}

std::vector<Stage> GpuTarget::sharedStages() const {
  return {
      {"check", checkGpuSupport},
      {"facts", applyFacts},
      {"layout", [this](Kernel &K) { return fixLayout(K, machine()); }},
      {"map", [this](Kernel &K) { return chooseGpuMapping(K, *this); }},
      {"loops", [this](Kernel &K) { return buildGrid(K, *this); }},
      {"inline", inlineBody},
      {"atomics", [this](Kernel &K) { return lowerAtomics(K, *this); }},
  };
}

} // namespace gfx
