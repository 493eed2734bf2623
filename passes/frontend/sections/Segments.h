// Cut source into the heads and ends of statements.
//
// A section shows only after its statement has begun, so the rewriter has to
// read ahead of the parser. It reads the least that will do: one piece.
//
//   void f() {  |  if (c)  |  a[0:n] = 1;  |  else  |  done:  |  g();  |  }
#pragma once

#include "passes/frontend/tokens/Tokens.h"

#include <functional>
#include <optional>

namespace gfx {

enum class PieceKind {
  /// A loop hint, or a pragma of the dialect, that applies to the statement
  /// after it.
  Prefix,
  /// Any other pragma, a label, a brace, or a keyword such as 'else'.
  Plain,
  /// 'if', 'for' or the like, with its parentheses.
  Header,
  /// Anything else, up to a semicolon or the start or end of a block.
  Simple
};

struct Piece {
  PieceKind Kind = PieceKind::Plain;
  TokenList Tokens; ///< Empty at the end of the input.

  bool startsWith(tok::TokenKind First) const {
    return !Tokens.empty() && Tokens.front().is(First);
  }
};

class PieceReader {
public:
  /// \p Lex gives tok::eof for ever once the input has ended.
  explicit PieceReader(std::function<Token()> Lex) : Lex(std::move(Lex)) {}

  const Token &peek();
  Piece next();
  bool hasPending() const { return Ahead && Ahead->isNot(tok::eof); }

private:
  void take();
  bool takeIf(tok::TokenKind Kind);
  void takeUnit();
  void takeThrough(llvm::function_ref<bool(const Token &)> IsLast);
  void takeCaseLabel();
  PieceKind takePragma();
  PieceKind takeHeader();
  PieceKind takeSimple();
  PieceKind takePiece();

  std::function<Token()> Lex;
  std::optional<Token> Ahead;
  TokenList Taken;
};

} // namespace gfx
