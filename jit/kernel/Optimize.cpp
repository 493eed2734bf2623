// Sets up LLVM's pass managers for a kernel's target.
#include "jit/kernel/Optimize.h"
#include "jit/kernel/Builder.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gfx {

/// Names the scalarizer that splits loads and stores as well.
static bool parseScalarizeAll(StringRef Name, FunctionPassManager &Passes,
                              ArrayRef<PassBuilder::PipelineElement>) {
  if (Name != "scalarize-all")
    return false;
  ScalarizerPassOptions Options;
  Options.ScalarizeLoadStore = true;
  Passes.addPass(ScalarizerPass(Options));
  return true;
}

void keepMarksApart(Kernel &K) {
  LoopInfo Loops{DominatorTree(*K.Body)};
  for (Loop *L : Loops.getLoopsInPreorder())
    if (!L->getLoopID())
      addStringMetadataToLoop(L, "gfx.loop.serial");
}

Error runPasses(Kernel &K, StringRef Pipeline, TargetMachine *Machine) {
  Triple Platform(K.M->getTargetTriple());
  bool OnHost = Platform.isX86();
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = OnHost;
  Tuning.LoopInterleaving = OnHost;
  Tuning.SLPVectorization = OnHost;
  PassBuilder Builder(Machine, Tuning);
  Builder.registerPipelineParsingCallback(parseScalarizeAll);

  // A GPU has no C library for the passes to invent calls to.
  TargetLibraryInfoImpl Library(Platform);
  if (!OnHost)
    Library.disableAllFunctions();

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(Library); });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraph);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);

  ModulePassManager Passes;
  if (Error Failure = Builder.parsePassPipeline(Passes, Pipeline))
    return Failure;
  Passes.run(*K.M, Modules);
  return Error::success();
}

Error inlineBody(Kernel &K) {
  prepareToInline(*K.Body);
  K.Body = nullptr;
  return runPasses(K, "always-inline,function(sroa),globaldce");
}

} // namespace gfx
