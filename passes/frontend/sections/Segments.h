// Cuts source into segments: the heads and the ends of statements.
//
// A section shows only after its statement has begun, so the rewriter has to
// read ahead of the parser. It reads the least that will do: one segment.
//
//   void f() {  |  if (c)  |  a[0:n] = 1;  |  else  |  done:  |  g();  |  }
#pragma once

#include "passes/frontend/tokens/Tokens.h"

#include <functional>
#include <optional>

namespace gfx {

enum class SegmentKind {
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

struct Segment {
  SegmentKind Kind = SegmentKind::Plain;
  TokenList Tokens; ///< Empty at the end of the input.

  bool startsWith(tok::TokenKind First) const {
    return !Tokens.empty() && Tokens.front().is(First);
  }
};

class SegmentReader {
public:
  /// \p Lex gives tok::eof for ever once the input has ended.
  explicit SegmentReader(std::function<Token()> Lex) : Lex(std::move(Lex)) {}

  const Token &peek();
  Segment next();
  bool hasPending() const { return Ahead && Ahead->isNot(tok::eof); }

private:
  void take();
  bool takeIf(tok::TokenKind Kind);
  void takeUnit();
  void takeThrough(llvm::function_ref<bool(const Token &)> IsLast);
  void takeCaseLabel();
  SegmentKind takePragma();
  SegmentKind takeHeader();
  SegmentKind takeSimple();
  SegmentKind takeSegment();

  std::function<Token()> Lex;
  std::optional<Token> Ahead;
  TokenList Taken;
};

} // namespace gfx
