// Registers the passes with clang and opt.
#include "passes/Offload.h"
#include "passes/common/Compat.h"
#include "passes/launch/Heap.h"
#include "passes/launch/Launch.h"
#include "passes/loops/Outline.h"
#include "passes/loops/ReadMarkers.h"
#include "passes/residency/Counters.h"
#include "passes/residency/Residency.h"
#include "passes/support/Diagnostics.h"
#include "passes/tools/Helper.h"
#include "llvm/Passes/PassBuilder.h"
#include GFX_PASS_PLUGIN_HEADER
#include <dlfcn.h>

using namespace llvm;

namespace gfx {
namespace {

/// A step that runs at every optimisation level, and says if it changed \p M.
struct Step : PassInfoMixin<Step> {
  bool (*Run)(Module &M);

  explicit Step(bool (*Run)(Module &)) : Run(Run) {}
  static StringRef name() { return "gfx-offload"; }
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    return Run(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

bool finishLaunches(Module &M) {
  keepDataResident(M);
  bool Changed = waitBeforeCounters(M);
  Changed |= lowerLaunches(M);
  return defineAllocator(M) || Changed;
}

constexpr std::pair<StringLiteral, bool (*)(Module &)> NamedSteps[] = {
    {"gfx-read-markers",
     [](Module &M) {
       if (checkMarkerTypes(M))
         for_each(M, readMarkers);
       return true;
     }},
    {"gfx-outline",
     [](Module &M) {
       if (checkMarkerTypes(M))
         outlineModule(M);
       return true;
     }},
    {"gfx-emit-launches", offloadModule},
    {"gfx-lower-launches", lowerLaunches},
    {"gfx-offload", [](Module &M) {
       bool Changed = offloadModule(M);
       return finishLaunches(M) || Changed;
     }}};

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, auto...) {
        Passes.addPass(Step(offloadModule));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto...) {
        Passes.addPass(Step(finishLaunches));
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        for (auto [Known, Run] : NamedSteps)
          if (Name == Known) {
            Passes.addPass(Step(Run));
            return true;
          }
        return false;
      });
}

/// opt cannot load code that refers to clang, so the front end is a library of
/// its own. It must be there before clang starts to parse.
[[gnu::constructor]] void openFrontend() {
  if (!dlsym(RTLD_DEFAULT, "_ZTVN5clang15PluginASTActionE"))
    return;
  void *Library = dlopen(besidePlugin("GfxFrontend.so").c_str(), RTLD_NOW);
  if (!Library)
    report_fatal_error(Twine("gfx-offload: ") + dlerror(),
                       /*gen_crash_diag=*/false);
  useFrontend(reinterpret_cast<decltype(&gfxFrontendReport)>(
                  dlsym(Library, "gfxFrontendReport")),
              reinterpret_cast<decltype(&gfxFrontendSpelling)>(
                  dlsym(Library, "gfxFrontendSpelling")));
}

} // namespace
} // namespace gfx

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "gfx-offload", GFX_VERSION,
          gfx::registerPasses};
}
