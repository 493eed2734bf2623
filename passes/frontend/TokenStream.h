//===- TokenStream.h - Read ahead of the parser ---------------------------===//
//
// Takes tokens from the preprocessor, and hands the parser others instead.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_TOKENSTREAM_H
#define GFX_PASSES_FRONTEND_TOKENSTREAM_H

#include "passes/frontend/Tokens.h"

#include <deque>

namespace gfx {

/// Starts with the token that the parser is about to receive.
class TokenStream {
public:
  TokenStream(clang::Preprocessor &PP, Token &First);

  /// Past the end of the file, every token is tok::eof.
  const Token &peek(size_t Distance = 0);
  Token take();

  /// Whether some token has been peeked at and not yet taken.
  bool hasPending() const { return !Pending.empty(); }
  bool sawEnd() const { return End.is(tok::eof); }

  /// Skips the rest of the file.
  void abandon();

  /// Gives the parser \p Tokens in place of all that was read, or only the end
  /// of the file if that was reached.
  void replaceWith(TokenRange Tokens);

private:
  void read();

  clang::Preprocessor &PP;
  Token &First;
  Token End;
  std::deque<Token> Pending;
  /// The preprocessor is recording tokens, so that the parser can backtrack.
  bool Recording;
};

} // namespace gfx

#endif
