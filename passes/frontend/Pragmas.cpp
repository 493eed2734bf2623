// These handlers also run under -E, where nothing is rewritten. The tokens are
// then printed, and mean the same when that output is compiled.
#include "passes/frontend/Pragmas.h"
#include "passes/frontend/ast/DeviceCompile.h"
#include "passes/frontend/tokens/Tokens.h"

#include "clang/Lex/Pragma.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

Token makeMarker(Preprocessor &PP, StringRef Name, SourceLocation Loc) {
  Token Tok;
  Tok.startToken();
  Tok.setKind(tok::identifier);
  Tok.setIdentifierInfo(PP.getIdentifierInfo(Name));
  Tok.setLocation(Loc);
  Tok.setFlag(Token::LeadingSpace);
  return Tok;
}

void defineMacro(Preprocessor &PP, StringRef Name, StringRef Value,
                 SourceLocation Loc) {
  Token Number;
  Number.startToken();
  Number.setKind(tok::numeric_constant);
  PP.CreateString(Value, Number);
  MacroInfo *Macro = PP.AllocateMacroInfo(Loc);
  Macro->setTokens(Number, PP.getPreprocessorAllocator());
  PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Macro);
}

/// Gives the pragma's tokens back, between our two words.
struct Bracketer : PragmaHandler {
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    TokenList Tokens = {makeMarker(PP, PragmaBegin, Name.getLocation())};
    Tokens.front().setFlag(Token::StartOfLine);
    for (Token Tok = Name; !Tok.isOneOf(tok::eod, tok::eof); PP.Lex(Tok))
      if (!Tok.isAnnotation())
        Tokens.push_back(Tok);
    Tokens.push_back(makeMarker(PP, PragmaEnd, Name.getLocation()));
    PP.EnterTokenStream(TokenRange(Tokens).copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }
};

/// The parser installs a handler of its own, even without -fopenacc, and
/// removes one of that name when it ends.
struct OpenACCTakeover : PPCallbacks {
  explicit OpenACCTakeover(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    static Bracketer &Handler = *new Bracketer(OpenACCPragma);
    if (std::exchange(IsDone, true))
      return;
    PP.RemovePragmaHandler(&Handler);
    PP.AddPragmaHandler(&Handler);
  }

  Preprocessor &PP;
  bool IsDone = false;
};

/// Under -E, objects to a file whose device version the output would lose.
struct DeviceMacroCheck : PPCallbacks {
  DeviceMacroCheck(Preprocessor &PP, DiagnosticIDs::Level Level)
      : PP(PP), Level(Level) {}

  void EndOfMainFile() override {
    if (!PP.isMacroDefined("__INTEL_OFFLOAD") || !dependsOnDeviceMacro(PP))
      return;
    DiagnosticsEngine &Diags = PP.getDiagnostics();
    Diags.Report(Diags.getDiagnosticIDs()->getCustomDiagID(
        Level,
        "this file tests __GFX__, and separate preprocessing loses the "
        "device's version; compile it in one step, or use -qno-offload"));
  }

  Preprocessor &PP;
  DiagnosticIDs::Level Level;
};

/// Serves <gfx/preprocess_only.h>.
struct PreprocessOnlyHandler : PragmaHandler {
  PreprocessOnlyHandler() : PragmaHandler("__gfx_preprocess_only") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override {
    PP.addPPCallbacks(
        std::make_unique<DeviceMacroCheck>(PP, DiagnosticIDs::Error));
    // Macros must expand in these pragmas too.
    if (PP.isMacroDefined("_OPENACC") && PP.isPreprocessedOutput())
      PP.AddPragmaHandler(new Bracketer(OpenACCPragma));
  }
};

/// Serves "#pragma __gfx_predefine" in <cilk/cilk.h>. Under -E it is a
/// plugin's only chance to define macros.
struct PredefineHandler : PragmaHandler {
  PredefineHandler() : PragmaHandler("__gfx_predefine") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    defineMacro(PP, "__cilk", CilkVersion, Name.getLocation());
    defineMacro(PP, "__INTEL_OFFLOAD", "1", Name.getLocation());
    // Only a warning, since this may be -M, which loses nothing.
    PP.addPPCallbacks(
        std::make_unique<DeviceMacroCheck>(PP, DiagnosticIDs::Warning));
  }
};

constexpr llvm::StringLiteral Names[] = {"offload",      "offload_transfer",
                                         "offload_wait", "offload_attribute",
                                         "simd",         "ivdep",
                                         "cilk"};

template <size_t Index> struct DialectHandler : Bracketer {
  DialectHandler() : Bracketer(Names[Index]) {}
};

template <size_t Index>
struct Registration : PragmaHandlerRegistry::Add<DialectHandler<Index>> {
  Registration()
      : PragmaHandlerRegistry::Add<DialectHandler<Index>>(Names[Index], "") {}
};

template <size_t... Indices>
std::tuple<Registration<Indices>...>
    registrationsFor(std::index_sequence<Indices...>);

decltype(registrationsFor(std::make_index_sequence<std::size(Names)>())) All;
PragmaHandlerRegistry::Add<PredefineHandler> Predefine("__gfx_predefine", "");
PragmaHandlerRegistry::Add<PreprocessOnlyHandler>
    PreprocessOnly("__gfx_preprocess_only", "");

} // namespace

void takeOverOpenACC(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<OpenACCTakeover>(PP));
}

} // namespace gfx
