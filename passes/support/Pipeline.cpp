#include "passes/support/Pipeline.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace {

/// Keeps remarks about private code from the user while it lives.
class Silence {
  struct Handler : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };

  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Saved;

public:
  explicit Silence(LLVMContext &Context)
      : Context(Context), Saved(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<Handler>());
  }
  ~Silence() { Context.setDiagnosticHandler(std::move(Saved)); }
};

} // namespace

void gfx::runPipeline(Function &F, StringRef Passes) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);

  FunctionPassManager Manager;
  cantFail(Builder.parsePassPipeline(Manager, Passes));
  Silence Quiet(F.getContext());
  Manager.run(F, Functions);
}
