//===- Pragmas.cpp - Turn our pragmas into tokens -------------------------===//
//
// These handlers also run under -E, where nothing is rewritten. The tokens are
// then printed, and mean the same when that output is compiled.
//
//===----------------------------------------------------------------------===//

#include "passes/frontend/Pragmas.h"
#include "passes/frontend/Tokens.h"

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

/// Serves "#pragma __gfx_predefine" in <cilk/cilk.h>. Under -E it is a
/// plugin's only chance to define macros.
struct PredefineHandler : PragmaHandler {
  PredefineHandler() : PragmaHandler("__gfx_predefine") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    defineMacro(PP, "__cilk", CilkVersion, Name.getLocation());
    defineMacro(PP, "__INTEL_OFFLOAD", "1", Name.getLocation());
  }
};

constexpr StringLiteral Names[] = {"offload",      "offload_transfer",
                                   "offload_wait", "offload_attribute",
                                   "simd",         "ivdep",
                                   "cilk"};

template <size_t Index> struct DialectHandler : PragmaHandler {
  DialectHandler() : PragmaHandler(Names[Index]) {}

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

} // namespace
} // namespace gfx
