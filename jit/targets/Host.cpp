// The CPU that gfx-jit itself runs on.
#include "llvm/TargetParser/Host.h"
#include "jit/Stages.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;

namespace gfx {
namespace {

class HostTarget final : public Target {
public:
  using Target::Target;

  std::vector<Stage> stages() const override {
    return {
        {"layout", [this](Kernel &K) { return adoptHost(K); }},
        {"piece", offsetPiece},
        {"facts", applyFacts},
        {"map", chooseHostMapping},
        {"loops", buildHostLoops},
        {"inline", inlineBody},
        {"optimize",
         [this](Kernel &K) { return runPasses(K, "default<O3>", &machine()); }},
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
