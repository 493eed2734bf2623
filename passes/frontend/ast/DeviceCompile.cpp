#include "passes/frontend/ast/DeviceCompile.h"
#include "passes/common/Compat.h"
#include "passes/common/Frontend.h"
#include "passes/frontend/tokens/Tokens.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace gfx {

constexpr llvm::StringLiteral DeviceMacro = "__GFX__";

bool dependsOnDeviceMacro(Preprocessor &PP) {
  // Every way to test a macro, however indirect, puts its name in this table.
  const IdentifierTable &Names = PP.getIdentifierTable();
  // Our headers have functions that differ too, which are named by macros.
  auto IsUsed = [&](StringRef Name) {
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    return Macro && Macro->isUsed();
  };
  return (Names.find(DeviceMacro) != Names.end() ||
          IsUsed("omp_is_initial_device") || IsUsed("acc_on_device")) &&
         !PP.isMacroDefined(DeviceMacro);
}

/// The host's options, less all that would write a file or a warning.
static std::shared_ptr<CompilerInvocation>
quietInvocation(CompilerInstance &Host) {
  auto Invocation = std::make_shared<CompilerInvocation>(Host.getInvocation());
  Invocation->getDependencyOutputOpts() = {};

  DiagnosticOptions &Messages = Invocation->getDiagnosticOpts();
  Messages.IgnoreWarnings = true;
  Messages.VerifyDiagnostics = false;
  Messages.DiagnosticLogFile.clear();
  Messages.DiagnosticSerializationFile.clear();

  CodeGenOptions &Code = Invocation->getCodeGenOpts();
  Code.DisableLLVMPasses = true;
  Code.DiscardValueNames = false;
  Code.ClearASTBeforeBackend = false;
  Code.OptRecordFile.clear();

  // A pipe cannot be read twice.
  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  const SourceManager &SM = Host.getSourceManager();
  FrontendInputFile &Input = Frontend.Inputs.front();
  if (Input.getFile() == "-" ||
      !llvm::sys::fs::is_regular_file(Input.getFile()))
    Input = {SM.getBufferOrFake(SM.getMainFileID()), Input.getKind()};
  Frontend.ProgramAction = frontend::EmitLLVMOnly;
  Frontend.OutputFile.clear();
  Frontend.StatsFile.clear();
  return Invocation;
}

namespace {

/// Adds the files that the device's compile reads to the host's -MD output.
class DependencyRelay : public DependencyCollector {
public:
  explicit DependencyRelay(Preprocessor &Host) : Host(Host) {}

  bool sawDependency(StringRef Path, bool /*FromModule*/, bool IsSystem,
                     bool /*IsModuleFile*/, bool /*IsMissing*/) override {
    // The host's collectors are private, but they note what __has_include
    // finds.
    if (PPCallbacks *Listeners = Host.getPPCallbacks())
      Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                            Host.getFileManager().getOptionalFileRef(Path),
                            IsSystem ? SrcMgr::C_System : SrcMgr::C_User);
    return false;
  }

private:
  Preprocessor &Host;
};

} // namespace

void parseAgain(CompilerInstance &Host, DiagnosticConsumer &Listener) {
  std::shared_ptr<CompilerInvocation> Invocation = quietInvocation(Host);
  Invocation->getFrontendOpts().ProgramAction = frontend::ParseSyntaxOnly;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ErrorLimit = 0;
  auto Second = compat::createCompiler<CompilerInstance>(Invocation);
  Second->getDiagnostics().setClient(&Listener, /*ShouldOwnClient=*/false);
  Second->setVerboseOutputStream(llvm::nulls());
  SyntaxOnlyAction Action;
  Second->ExecuteAction(Action);
}

void attachDeviceModule(CompilerInstance &Host, llvm::Module &M) {
  llvm::LLVMContext Context;
  std::shared_ptr<CompilerInvocation> Invocation = quietInvocation(Host);
  Invocation->getPreprocessorOpts().addMacroDef(DeviceMacro);
  Invocation->getPreprocessorOpts().addMacroDef("__gfx_device_side");
  auto Device = compat::createCompiler<CompilerInstance>(Invocation);
  Device->setVerboseOutputStream(llvm::nulls());
  Device->addDependencyCollector(
      std::make_shared<DependencyRelay>(Host.getPreprocessor()));
  EmitLLVMOnlyAction Action(&Context);
  std::unique_ptr<llvm::Module> Result =
      Device->ExecuteAction(Action) ? Action.takeModule() : nullptr;
  if (!Result) {
    fail(Host.getPreprocessor(), {},
         "this file does not compile for the device, with __GFX__ defined");
    return;
  }

  std::string Bitcode;
  llvm::raw_string_ostream Out(Bitcode);
  llvm::WriteBitcodeToFile(*Result, Out);
  M.getOrInsertNamedMetadata(DeviceMetadata)
      ->addOperand(llvm::MDNode::get(
          M.getContext(), llvm::MDString::get(M.getContext(), Bitcode)));
}

} // namespace gfx
