// Attach the front end to clang.
//
// Installs the rewriter before parsing starts, prepares code generation for the
// pass's messages, and shows those messages.
#include "passes/common/Frontend.h"
#include "passes/frontend/Messages.h"
#include "passes/frontend/Pragmas.h"
#include "passes/frontend/Rewriter.h"
#include "passes/frontend/ast/BodyChecks.h"
#include "passes/frontend/ast/Declarations.h"
#include "passes/frontend/ast/DeviceCompile.h"
#include "passes/frontend/ast/KernelFunctions.h"
#include "passes/frontend/ast/Markers.h"
#include "passes/frontend/sections/Casts.h"

#include "passes/frontend/survey/Survey.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Lookup.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

#include <typeinfo>

namespace clang {
/// clang exports its code generator's consumer, but installs no header for it.
class BackendConsumer {
public:
  CodeGenerator *getCodeGenerator();
};
} // namespace clang

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

/// The compiler, while it is working on a source file.
CompilerInstance *Active = nullptr;
/// Where the compiler that is making a survey leaves it.
Survey *Surveyed = nullptr;

using ConsumerList = std::vector<std::unique_ptr<ASTConsumer>>;
ConsumerList &consumersOf(MultiplexConsumer &All);

/// The list is not public, but an explicit instantiation may name any member.
template <ConsumerList MultiplexConsumer::*Member> struct ConsumerAccess {
  friend ConsumerList &consumersOf(MultiplexConsumer &All) {
    return All.*Member;
  }
};
template struct ConsumerAccess<&MultiplexConsumer::Consumers>;

/// Null when the compiler generates no code.
CodeGenerator *findGenerator(CompilerInstance &CI) {
  auto *All = dynamic_cast<MultiplexConsumer *>(&CI.getASTConsumer());
  if (!All)
    return nullptr;
  for (const std::unique_ptr<ASTConsumer> &Owned : consumersOf(*All)) {
    ASTConsumer &Consumer = *Owned;
    if (StringRef(typeid(Consumer).name()) == "N5clang15BackendConsumerE")
      return reinterpret_cast<BackendConsumer &>(Consumer).getCodeGenerator();
  }
  return nullptr;
}

/// The option for this was read before any plugin had a say, so it has to be
/// changed in the module's context.
void keepValueNames(CompilerInstance &CI) {
  if (CodeGenerator *Generator = findGenerator(CI))
    Generator->GetModule()->getContext().setDiscardValueNames(false);
}

/// Lines must be asked for before parsing starts, so this goes by the text.
bool mentionsDialect(const SourceManager &SM) {
  StringRef Text = SM.getBufferData(SM.getMainFileID());
  return Text.contains("cilk") || Text.contains("_Cilk") ||
         Text.contains("gfx");
}

void predefineMacros(Preprocessor &PP, bool Offload) {
  std::string Text = "# 1 \"<built-in>\" 3\n";
  Text += ("#define __cilk " + CilkVersion + "\n").str();
  if (Offload)
    Text += "#define __INTEL_OFFLOAD 1\n";
  if (PP.getLangOpts().NoHonorInfs)
    Text += "#define __GFX_NO_INFINITIES__ 1\n";
  PP.setPredefines(Text + PP.getPredefines());
}

class FrontendConsumer : public ASTConsumer {
public:
  FrontendConsumer(CompilerInstance &CI, RewriteOptions Options)
      : CI(CI), Tokens(CI.getPreprocessor(), Options, [this] { onMarker(); }) {
    Active = &CI;
    Tokens.OnDeclareTarget = [this](const Token &Name) { markByName(Name); };
    Tokens.IsVisible = [this](StringRef Name) { return isVisible(Name); };
    Tokens.IsAtFileScope = [this] { return isAtFileScope(); };
    Tokens.HadError = [this](TokenRange Text) {
      return SurveyErrors.has(this->CI.getSourceManager(), Text);
    };
    Tokens.OnRepeat = [this] {
      if (!std::exchange(Repeats, true))
        hideRepeatedMessages(this->CI.getDiagnostics());
    };
    if (!Surveyed)
      Tokens.FindRegion = [this](StringRef Key) { return findRegion(Key); };
  }
  ~FrontendConsumer() override { Active = nullptr; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      Marks.visit(D);
    return true;
  }

  void HandleTagDeclDefinition(TagDecl *D) override {
    // An instance of a class template is no top-level declaration.
    if (isa<ClassTemplateSpecializationDecl>(D))
      Marks.visit(D);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Surveyed) {
      *Surveyed = surveyRegions(Context, Tokens.HostOpenMP);
      return;
    }
    if (UsesMarkers)
      checkLoopBodies(Context);
    if (Tokens.Offload && !Tokens.HostOpenMP &&
        (Tokens.HasHostLoops || Tokens.OffloadAll))
      announceHostLoops();
    if (Tokens.Offload && Tokens.SharedHeap)
      tellPass(HeapMetadata);
    if (Tokens.Offload && Tokens.OffloadAll)
      tellPass(ExportAllMetadata);
    Tokens.Ranges.checkBalance();
    if (Tokens.Unsurveyed.isValid() && !CI.getDiagnostics().hasErrorOccurred())
      fail(CI.getPreprocessor(), Tokens.Unsurveyed,
           "the names in this target region cannot be looked up; move it to a "
           "function of its own");
    if (Tokens.StrayTeamMemory.isValid() && Tokens.HasTeams)
      fail(CI.getPreprocessor(), Tokens.StrayTeamMemory,
           "'omp_pteam_mem_alloc' is supported only in a target region itself; "
           "declare the variable there, and pass its address");
    if ((Tokens.OpenMP || Tokens.OpenACC) &&
        !CI.getDiagnostics().hasErrorOccurred())
      listImports(Context);
    finishKernels();
    if (Tokens.Offload && !CI.getDiagnostics().hasErrorOccurred() &&
        dependsOnDeviceMacro(CI.getPreprocessor()))
      compileForDevice();
  }

private:
  const Findings *findRegion(StringRef Key) {
    if (!Earlier) {
      SaveAndRestore Outer(Active);
      SaveAndRestore Into(Surveyed, &Earlier.emplace());
      parseAgain(CI, SurveyErrors);
    }
    auto Found = Earlier->Regions.find(Key);
    return Found == Earlier->Regions.end() ? nullptr : &Found->second;
  }

  void tellPass(StringRef Metadata) {
    if (CodeGenerator *Generator = findGenerator(CI))
      Generator->GetModule()->getOrInsertNamedMetadata(Metadata);
  }

  /// Without libomp, omp_get_max_threads says 1 unless some file defines this.
  void announceHostLoops() {
    CodeGenerator *Generator = findGenerator(CI);
    llvm::Module *M = Generator ? Generator->GetModule() : nullptr;
    if (!M)
      return;
    Constant *True = ConstantInt::getTrue(M->getContext());
    auto *Flag = cast<GlobalVariable>(
        M->getOrInsertGlobal("__gfx_omp_host_loops", True->getType()));
    Flag->setInitializer(True);
    Flag->setConstant(true);
    Flag->setLinkage(GlobalValue::WeakAnyLinkage);
  }

  void listImports(ASTContext &Context) {
    CodeGenerator *Generator = findGenerator(CI);
    if (!Generator || (!Earlier && !Tokens.HasDeclareTarget))
      return;
    llvm::Module &M = *Generator->GetModule();
    Tokens.Imports.merge(
        Earlier ? std::move(Earlier->Imports)
                : surveyRegions(Context, Tokens.HostOpenMP).Imports);
    for (const std::string &Symbol : Tokens.Imports)
      M.getOrInsertNamedMetadata(ImportsMetadata)
          ->addOperand(MDNode::get(M.getContext(),
                                   MDString::get(M.getContext(), Symbol)));
  }

  void finishKernels() {
    CodeGenerator *Generator = findGenerator(CI);
    for (Decl *D : Marks.Kernels.takeVector()) {
      if (!checkKernel(CI.getSema(), *D) || !Generator ||
          CI.getDiagnostics().hasErrorOccurred())
        continue;
      auto &Kernel = cast<FunctionDecl>(*D);
      if (Kernel.doesThisDeclarationHaveABody() && !Kernel.isTemplated())
        describeKernel(CI.getSema(), *Generator, Kernel, Tokens.Offload);
    }
  }

  void compileForDevice() {
    SaveAndRestore Outer(Active);
    CodeGenerator *Generator = findGenerator(CI);
    if (Tokens.HasDeviceVariants)
      tellPass(VariantsMetadata);
    if (Generator)
      attachDeviceModule(CI, *Generator->GetModule());
    else if (CI.getPreprocessor().TUKind != TU_Complete ||
             CI.getLangOpts().isCompilingModule())
      fail(CI.getPreprocessor(), {},
           "a precompiled header or module cannot test __GFX__");
  }

  bool isVisible(StringRef Name) {
    Sema &S = CI.getSema();
    return S.LookupSingleName(S.getCurScope(), &S.Context.Idents.get(Name), {},
                              Sema::LookupOrdinaryName);
  }

  /// The parser asks for the token after a function before it leaves that.
  bool isAtFileScope() {
    const Sema &S = CI.getSema();
    const DeclContext *Around = S.CurContext;
    if (Tokens.Last == tok::r_brace && S.getCurScope() &&
        S.getCurScope()->isFunctionScope())
      Around = Around->getLexicalParent();
    return !Around || Around->getRedeclContext()->isFileContext();
  }

  /// The parser has seen the declaration, but may not have handed it over yet.
  void markByName(const Token &Name) {
    Sema &S = CI.getSema();
    LookupResult Found(S, Name.getIdentifierInfo(), Name.getLocation(),
                       Sema::LookupOrdinaryName);
    Found.suppressDiagnostics();
    S.LookupName(Found, S.getCurScope());
    for (NamedDecl *D : Found)
      if (isa<VarDecl, FunctionDecl>(D))
        D->addAttr(AnnotateAttr::CreateImplicit(S.Context, TargetAnnotation,
                                                nullptr, 0, D->getLocation()));
  }

  void onMarker() {
    if (std::exchange(UsesMarkers, true))
      return;
    declareMarkers(CI.getSema());
    keepValueNames(CI);
  }

  CompilerInstance &CI;
  Rewriter Tokens;
  Declarations Marks{Tokens.Ranges};
  std::optional<Survey> Earlier;
  ErrorLines SurveyErrors;
  bool UsesMarkers = false, Repeats = false;
};

class FrontendPlugin : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &CI,
                 const std::vector<std::string> &Args) override {
    for (const std::string &Arg : Args) {
      if (Arg == "offload" || Arg == "no-offload")
        Rewrites.Offload = Arg == "offload";
      else if (Arg == "openmp")
        Rewrites.OpenMP = true;
      else if (Arg == "openacc")
        Rewrites.OpenACC = true;
      else if (Arg == "stdpar")
        HasAlgorithms = Rewrites.SharedHeap = true;
      else if (Arg == "offload-all")
        Rewrites.OffloadAll = Rewrites.SharedHeap = true;
      else if (Arg == "shared-heap")
        Rewrites.SharedHeap = true;
      else if (Arg == "no-host-openmp")
        Rewrites.HostOpenMP = false;
      else
        return fail(CI.getPreprocessor(), {},
                    "unknown option '-fplugin-arg-gfx-" + Arg + "'");
    }
    if ((Rewrites.OpenMP || Rewrites.OpenACC) && CI.hasPreprocessor() &&
        (!CI.getLangOpts().OpenMP || CI.getLangOpts().OpenMPSimd))
      return fail(CI.getPreprocessor(), {},
                  Twine("'-fplugin-arg-gfx-") +
                      (Rewrites.OpenMP ? "openmp" : "openacc") +
                      "' needs '-fopenmp'");
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    // IR as input has nothing to rewrite.
    if (!CI.hasPreprocessor())
      return std::make_unique<ASTConsumer>();
    predefineMacros(CI.getPreprocessor(), Rewrites.Offload);
    if (mentionsDialect(CI.getSourceManager()))
      predefineRowConversion(CI.getPreprocessor());
    CodeGenOptions &Options = CI.getCodeGenOpts();
    if (Options.getDebugInfo() == codegenoptions::NoDebugInfo &&
        (Rewrites.OpenMP || Rewrites.OpenACC || HasAlgorithms ||
         mentionsDialect(CI.getSourceManager())))
      Options.setDebugInfo(codegenoptions::LocTrackingOnly);
    return std::make_unique<FrontendConsumer>(CI, Rewrites);
  }

  RewriteOptions Rewrites;
  bool HasAlgorithms = false;
};

FrontendPluginRegistry::Add<FrontendPlugin>
    Registration("gfx", "cilk_for and the offload pragmas");

/// Invalid if the file is gone, or #line has renumbered it.
SourceLocation findLocation(CompilerInstance &CI, StringRef Path, unsigned Line,
                            unsigned Column) {
  OptionalFileEntryRef File = CI.getFileManager().getOptionalFileRef(Path);
  if (!File || Line == 0)
    return {};
  SourceManager &SM = CI.getSourceManager();
  SourceLocation Loc = SM.translateLineCol(
      SM.getOrCreateFileID(*File, SrcMgr::C_User), Line, std::max(Column, 1U));
  return SM.getPresumedLineNumber(Loc) == Line ? Loc : SourceLocation();
}

/// In "f(a[i].b->c)", all of "a[i].b->c" if \p Offset is that of c.
StringRef pathEndingAt(StringRef Text, size_t Offset) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_'; };
  size_t End = Offset + Text.substr(Offset).take_while(IsLetter).size();
  StringRef Before = Text.take_front(Offset);
  while (End != Offset &&
         (Before.consume_back(".") || Before.consume_back("->"))) {
    for (int Depth = 0; !Before.empty() &&
                        (Depth || Before.back() == ']' || Before.back() == ')');
         Before = Before.drop_back())
      Depth += StringRef("])").contains(Before.back()) -
               StringRef("[(").contains(Before.back());
    while (!Before.empty() && IsLetter(Before.back()))
      Before = Before.drop_back();
  }
  return Text.slice(Before.size(), End);
}

} // namespace
} // namespace gfx

bool gfxFrontendReport(gfx::Severity Level, const char *File, unsigned Line,
                       unsigned Column, const char *Message) {
  if (!gfx::Active)
    return false;
  StringRef Path = File ? File : "";
  SourceLocation Loc = gfx::findLocation(*gfx::Active, Path, Line, Column);
  std::string Text = Message;
  if (Loc.isInvalid() && !Path.empty())
    Text = (Path + ":" + Twine(Line) + ":" + Twine(Column) + ": " + Text).str();

  unsigned Id = diag::note_fe_backend_plugin;
  if (Level == gfx::Severity::Warning)
    Id = diag::warn_fe_backend_plugin;
  else if (Level == gfx::Severity::Error)
    Id = diag::err_fe_backend_plugin;
  gfx::Active->getDiagnostics().Report(Loc, Id) << Text;
  return true;
}

unsigned gfxFrontendSpelling(const char *File, unsigned Line, unsigned Column,
                             const char **Begin) {
  SourceLocation Loc = gfx::Active && Column
                           ? gfx::findLocation(*gfx::Active, File, Line, Column)
                           : SourceLocation();
  if (Loc.isInvalid())
    return 0;
  const SourceManager &SM = gfx::Active->getSourceManager();
  auto [Id, Offset] = SM.getDecomposedLoc(Loc);
  StringRef Text = gfx::pathEndingAt(SM.getBufferData(Id), Offset);
  *Begin = Text.data();
  // What a macro expands to has the place of the macro's name.
  StringRef Word = Text.substr(Text.find_last_of(".>") + 1);
  return gfx::Active->getPreprocessor().isMacroDefined(Word) ? 0 : Text.size();
}
