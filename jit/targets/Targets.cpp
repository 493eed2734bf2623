// What the targets have in common.
#include "jit/targets/Targets.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Optimize.h"
#include "jit/plan/Plans.h"
#include "jit/prepare/Prepare.h"
#include "passes/common/Compat.h"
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

std::vector<Stage> gpuStages(const GpuTarget &Gpu) {
  auto With = [&Gpu](auto *Run) {
    return [&Gpu, Run](Kernel &K) { return Run(K, Gpu); };
  };
  return {
      {"check", checkGpuSupport},
      {"fma", pinContractions},
      {"piece", offsetPiece},
      {"facts", applyFacts},
      {"team", sizeTeam},
      {"layout", With(fixLayout)},
      {"scalars",
       [](Kernel &K) { return runPasses(K, "function(scalarize-all)"); }},
      {"reshape", With(reshapeForGpu)},
      {"map", With(planForGpu)},
      {"group", With(runTeam)},
      {"spread", With(spreadLoops)},
      {"records", With(stageRecords)},
      {"bins", With(privatizeAtomics)},
      {"overlap", guardOverlap},
      {"tiles", With(stageTiles)},
      {"loops", With(buildGrid)},
      {"addresses", shareAddresses},
      {"widen", widenAccesses},
      {"entry", With(buildGpuEntry)},
      {"inline", inlineBody},
      {"sums", With(gatherAtomics)},
      {"atomics", With(lowerAtomics)},
  };
}

} // namespace gfx
