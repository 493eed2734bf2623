// Lets the rewriter read ahead of clang's parser.
//
// Takes tokens from the preprocessor, and hands the parser others instead.
#pragma once

#include "passes/frontend/sections/Segments.h"

#include <deque>

namespace gfx {

/// Starts with the token that the parser is about to receive.
class TokenStream {
public:
  /// With \p Notation, array notation has become loops by the time it is read.
  TokenStream(clang::Preprocessor &PP, Token &First, bool Notation);

  /// Past the end of the file, every token is tok::eof.
  const Token &peek(size_t Distance = 0);
  Token take();
  /// Makes \p Tokens the next to be taken.
  void putBack(TokenRange Tokens) {
    Pending.insert(Pending.begin(), Tokens.begin(), Tokens.end());
  }

  /// Whether some token has been peeked at and not yet taken.
  bool hasPending() const {
    return !Pending.empty() || (!SawEnd && Segments.hasPending());
  }
  bool sawEnd() const { return SawEnd; }

  /// Skips the rest of the file.
  void abandon();

  /// Gives the parser \p Tokens in place of all that was read, or only the end
  /// of the file if that was reached.
  void replaceWith(TokenList Tokens);

private:
  Token lex();
  void read();

  clang::Preprocessor &PP;
  Token &First;
  Token End;
  std::deque<Token> Pending;
  /// The preprocessor is recording tokens, so that the parser can backtrack.
  bool Recording;
  bool Notation;
  bool LexedFirst = false;
  /// The end of the file has been peeked at, and not merely lexed.
  bool SawEnd = false;
  SegmentReader Segments{[this] { return lex(); }};
};

} // namespace gfx
