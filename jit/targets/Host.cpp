// The CPU that gfx-jit itself runs on.
#include "llvm/TargetParser/Host.h"
#include "jit/host/Host.h"
#include "jit/kernel/Optimize.h"
#include "jit/plan/Plans.h"
#include "jit/prepare/Prepare.h"
#include "jit/targets/Targets.h"
#include "passes/common/Team.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gfx {
namespace {

/// Inlining adds up the frames of calls that the host version makes in turn, so
/// only that version is sure to fit the stack.
constexpr uint64_t MaxLocalBytes = 1 << 20;

Error checkLocals(const Kernel &K) {
  const uint64_t Bytes = totalSize(collect<AllocaInst>(*K.Body));
  if (Bytes > MaxLocalBytes)
    return refuse("its local variables take " + Twine(Bytes) +
                  " bytes, and the limit for recompiling is " +
                  Twine(MaxLocalBytes));
  return Error::success();
}

/// The time of LLVM's vectoriser grows with the square of a loop's size.
void exemptLargeLoops(Function &F) {
  constexpr size_t MostInstructions = 2000;
  const LoopInfo Loops{DominatorTree(F)};
  for (Loop *L : Loops.getLoopsInPreorder()) {
    size_t Size = 0;
    for (const BasicBlock *Block : L->blocks())
      Size += Block->size();
    if (Size > MostInstructions)
      addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
  }
}

class HostTarget final : public Target {
public:
  using Target::Target;

  std::vector<Stage> stages() const override {
    return {
        {"layout", [this](Kernel &K) { return adoptHost(K); }},
        {"piece", offsetPiece},
        {"facts", applyFacts},
        {"team", sizeTeam},
        {"threads",
         [](Kernel &K) {
           Error Failure = serializeTeam(K);
           return Failure ? std::move(Failure) : checkLocals(K);
         }},
        {"map", planForHost},
        {"loops", buildHostLoops},
        {"inline", inlineBody},
        {"optimize",
         [this](Kernel &K) {
           exemptLargeLoops(*K.Entry);
           return runPasses(K, "default<O3>", &machine());
         }},
    };
  }

private:
  /// The bitcode has this layout already, unless it names none.
  Error adoptHost(Kernel &K) const {
    adoptLayout(*K.M);
    // The C library lies too far away for a direct reference.
    for (GlobalValue &Global : K.M->global_values())
      if (Global.isDeclaration() && Global.hasDefaultVisibility())
        Global.setDSOLocal(false);
    return Error::success();
  }
};

} // namespace

TargetOrError createHostTarget() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  SubtargetFeatures Features;
  for (const auto &Feature : sys::getHostCPUFeatures())
    Features.AddFeature(Feature.first(), Feature.second);
  auto Machine =
      createMachine(sys::getProcessTriple(), sys::getHostCPUName(),
                    Features.getString(), CodeGenOptLevel::Aggressive);
  if (!Machine)
    return Machine.takeError();
  return std::make_unique<HostTarget>(std::move(*Machine));
}

} // namespace gfx
