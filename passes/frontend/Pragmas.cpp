//===- Pragmas.cpp - Turn our pragmas into tokens -------------------------===//
//
// These handlers also run under -E, where nothing is rewritten. There they
// print each pragma with its macros expanded, since the definitions will be
// gone.
//
//===----------------------------------------------------------------------===//

#include "passes/frontend/Pragmas.h"
#include "passes/frontend/Tokens.h"

#include "clang/Lex/Pragma.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

Token makeToken(Preprocessor &PP, tok::TokenKind Kind, StringRef Text,
                SourceLocation Loc) {
  Token Tok;
  Tok.startToken();
  Tok.setKind(Kind);
  PP.CreateString(Text, Tok, Loc, Loc);
  if (Kind == tok::identifier)
    Tok.setIdentifierInfo(PP.getIdentifierInfo(Text));
  return Tok;
}

Token makeMarker(Preprocessor &PP, StringRef Name, SourceLocation Loc) {
  Token Tok = makeToken(PP, tok::identifier, Name, Loc);
  Tok.setLocation(Loc);
  return Tok;
}

TokenList asPragmaOperator(Preprocessor &PP, TokenRange Words) {
  std::string Text;
  for (const Token &Tok : Words)
    Text += (Text.empty() ? "" : " ") + PP.getSpelling(Tok);
  Text = '"' + Lexer::Stringify(Text) + '"';

  SourceLocation Loc = Words.front().getLocation();
  TokenList Tokens = {makeToken(PP, tok::identifier, "_Pragma", Loc),
                      makeToken(PP, tok::l_paren, "(", Loc),
                      makeToken(PP, tok::string_literal, Text, Loc),
                      makeToken(PP, tok::r_paren, ")", Loc)};
  Tokens.front().setFlag(Token::StartOfLine);
  return Tokens;
}

void defineMacro(Preprocessor &PP, StringRef Name, StringRef Value,
                 SourceLocation Loc) {
  MacroInfo *Macro = PP.AllocateMacroInfo(Loc);
  Macro->setTokens(makeToken(PP, tok::numeric_constant, Value, Loc),
                   PP.getPreprocessorAllocator());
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
    TokenList Tokens;
    Token Tok = Name;
    for (; !Tok.isOneOf(tok::eod, tok::eof); PP.Lex(Tok))
      if (!Tok.isAnnotation())
        Tokens.push_back(Tok);

    if (PP.isPreprocessedOutput()) {
      Tokens = asPragmaOperator(PP, Tokens);
    } else {
      SourceLocation Loc = Name.getLocation();
      Tokens.insert(Tokens.begin(), makeMarker(PP, PragmaBegin, Loc));
      Tokens.push_back(makeMarker(PP, PragmaEnd, Loc));
    }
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
