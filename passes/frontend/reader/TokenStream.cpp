// While the parser is trying one reading of ambiguous C++, the preprocessor
// records each token for replay. What we read is struck from that record, so
// that a replay sees the rewritten tokens too.
#include "passes/frontend/reader/TokenStream.h"
#include "passes/frontend/sections/Notation.h"

using namespace clang;

namespace gfx {

/// A token that the parser only peeks at is not yet part of the record.
static bool wasRecorded(const Preprocessor &PP, Token Tok) {
  Tok.setLocation(Tok.getLastLoc());
  return PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Tok);
}

TokenStream::TokenStream(Preprocessor &PP, Token &First, bool Notation)
    : PP(PP), First(First), Recording(wasRecorded(PP, First)),
      Notation(Notation) {
  End.startToken();
}

Token TokenStream::lex() {
  if (!std::exchange(LexedFirst, true))
    return First;
  if (End.is(tok::eof))
    return End;
  Token Tok;
  PP.Lex(Tok);
  if (Recording)
    PP.ReplacePreviousCachedToken({});
  if (Tok.is(tok::eof))
    End = Tok;
  return Tok;
}

void TokenStream::read() {
  TokenList Tokens;
  if (Notation)
    lowerNotation(PP, Segments, Tokens);
  else if (Token Tok = lex(); Tok.isNot(tok::eof))
    Tokens.push_back(Tok);
  // No more is reported, and the rest may be whatever broke a limit.
  if (PP.getDiagnostics().hasFatalErrorOccurred()) {
    Tokens.clear();
    while (lex().isNot(tok::eof))
      continue;
  }
  SawEnd = Tokens.empty();
  llvm::append_range(Pending, Tokens);
}

const Token &TokenStream::peek(size_t Distance) {
  while (Pending.size() <= Distance && !sawEnd())
    read();
  return Distance < Pending.size() ? Pending[Distance] : End;
}

Token TokenStream::take() {
  Token Tok = peek();
  if (!Pending.empty())
    Pending.pop_front();
  return Tok;
}

void TokenStream::abandon() {
  while (take().isNot(tok::eof))
    continue;
}

void TokenStream::replaceWith(TokenList Tokens) {
  if (sawEnd())
    Tokens.clear();
  if (End.is(tok::eof))
    Tokens.push_back(End);
  First = Tokens.front();
  if (Recording)
    PP.ReplacePreviousCachedToken(First);
  if (Tokens.size() > 1)
    PP.EnterTokenStream(
        TokenRange(Tokens).drop_front().copy(PP.getPreprocessorAllocator()),
        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

} // namespace gfx
