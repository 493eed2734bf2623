//===- TokenStream.cpp - Read ahead of the parser -------------------------===//
//
// While the parser is trying one reading of ambiguous C++, the preprocessor
// records each token for replay. What we read is struck from that record, so
// that a replay sees the rewritten tokens too.
//
//===----------------------------------------------------------------------===//

#include "passes/frontend/TokenStream.h"

using namespace clang;

namespace gfx {

/// A token that the parser only peeks at is not yet part of the record.
static bool wasRecorded(const Preprocessor &PP, Token Tok) {
  Tok.setLocation(Tok.getLastLoc());
  return PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Tok);
}

TokenStream::TokenStream(Preprocessor &PP, Token &First)
    : PP(PP), First(First), Pending{First}, Recording(wasRecorded(PP, First)) {
  End.startToken();
}

void TokenStream::read() {
  Token Tok;
  PP.Lex(Tok);
  if (Recording)
    PP.ReplacePreviousCachedToken({});
  if (Tok.is(tok::eof))
    End = Tok;
  else
    Pending.push_back(Tok);
}

const Token &TokenStream::peek(size_t Distance) {
  while (Pending.size() <= Distance && !sawEnd())
    read();
  return Distance < Pending.size() ? Pending[Distance] : End;
}

Token TokenStream::take() {
  Token Tok = peek();
  if (hasPending())
    Pending.pop_front();
  return Tok;
}

void TokenStream::abandon() {
  while (take().isNot(tok::eof))
    continue;
}

void TokenStream::replaceWith(TokenRange Tokens) {
  if (sawEnd())
    Tokens = End;
  First = Tokens.front();
  if (Recording)
    PP.ReplacePreviousCachedToken(First);
  if (Tokens.size() > 1)
    PP.EnterTokenStream(Tokens.drop_front().copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

} // namespace gfx
