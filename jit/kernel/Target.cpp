// The parts of a target that are the same for all, or for all GPUs.
#include "jit/kernel/Target.h"
#include "jit/kernel/Builder.h"
#include "jit/kernel/Stages.h"
#include "jit/transforms/Transforms.h"
#include "passes/common/Compat.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace gfx {

Expected<std::unique_ptr<TargetMachine>> createMachine(StringRef TripleName,
                                                       StringRef Cpu,
                                                       StringRef Features,
                                                       CodeGenOptLevel Level) {
  auto Name = compat::triple(TripleName);
  std::string Reason;
  const llvm::Target *Found = TargetRegistry::lookupTarget(Name, Reason);
  if (!Found)
    return refuse(Reason);
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      Name, Cpu, Features, Options, Reloc::PIC_, std::nullopt, Level));
}

void Target::adoptLayout(Module &M) const {
  M.setTargetTriple(compat::triple(Machine->getTargetTriple().str()));
  M.setDataLayout(Machine->createDataLayout());
}

Expected<std::string> Target::write(Module &M) const {
  SmallString<0> Code;
  raw_svector_ostream Stream(Code);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, Stream, nullptr, fileType()))
    return refuse("this LLVM cannot write code for the target");
  Passes.run(M);
  return Code.str().str();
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

Value *GpuTarget::exchange(IRBuilder<> &B, Value *V, unsigned Distance,
                           unsigned Lanes) const {
  Value *Bits = toBits(B, V, B.getInt64Ty());
  Value *Result = B.getInt64(0);
  for (unsigned At = 0; At < V->getType()->getScalarSizeInBits(); At += 32) {
    Value *Word = B.CreateTrunc(B.CreateLShr(Bits, At), B.getInt32Ty());
    Word = B.CreateZExt(exchangeWord(B, Word, Distance, Lanes), B.getInt64Ty());
    Result = B.CreateOr(B.CreateShl(Word, At), Result);
  }
  return fromBits(B, Result, V->getType());
}

std::vector<Stage> GpuTarget::sharedStages() const {
  return {
      {"check", checkGpuSupport},
      {"piece", offsetPiece},
      {"facts", applyFacts},
      {"layout", [this](Kernel &K) { return fixLayout(K, *this); }},
      {"scalars",
       [](Kernel &K) { return runPasses(K, "function(scalarize-all)"); }},
      {"reshape", [this](Kernel &K) { return reshapeForGpu(K, *this); }},
      {"map", [this](Kernel &K) { return chooseGpuMapping(K, *this); }},
      {"lanes", [this](Kernel &K) { return spreadLoops(K, *this); }},
      {"records", [this](Kernel &K) { return stageRecords(K, *this); }},
      {"bins", [this](Kernel &K) { return privatizeAtomics(K, *this); }},
      {"overlap", guardOverlap},
      {"tiles", [this](Kernel &K) { return stageTiles(K, *this); }},
      {"loops", [this](Kernel &K) { return buildGrid(K, *this); }},
      {"addresses", shareAddresses},
      {"widen", widenAccesses},
      {"entry", [this](Kernel &K) { return buildGpuEntry(K, *this); }},
      {"inline", inlineBody},
      {"atomics", [this](Kernel &K) { return lowerAtomics(K, *this); }},
  };
}

} // namespace gfx
