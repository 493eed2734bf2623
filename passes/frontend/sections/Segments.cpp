// No token after a segment is read, so the pragmas that follow it take effect
// when they otherwise would.
#include "passes/frontend/sections/Segments.h"
#include "passes/frontend/sections/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gfx {

const Token &SegmentReader::peek() {
  if (!Ahead)
    Ahead = Lex();
  return *Ahead;
}

void SegmentReader::take() {
  if (peek().is(tok::eof))
    return;
  Taken.push_back(peek());
  Ahead.reset();
}

bool SegmentReader::takeIf(tok::TokenKind Kind) {
  if (peek().isNot(Kind))
    return false;
  take();
  return true;
}

void SegmentReader::takeUnit() {
  int Depth = 0;
  takeThrough([&](const Token &Tok) {
    Depth += isOpening(Tok) - isClosing(Tok);
    return Depth <= 0;
  });
}

void SegmentReader::takeThrough(function_ref<bool(const Token &)> IsLast) {
  while (peek().isNot(tok::eof)) {
    take();
    if (IsLast(Taken.back()))
      return;
  }
}

void SegmentReader::takeCaseLabel() {
  int Colons = 1;
  takeThrough([&](const Token &Tok) {
    Colons += Tok.is(tok::question) - Tok.is(tok::colon);
    return Colons == 0 || Tok.is(tok::semi);
  });
}

SegmentKind SegmentReader::takePragma() {
  takeThrough([](const Token &Tok) { return wordOf(Tok) == PragmaEnd; });
  bool Governs =
      Taken.size() > 1 &&
      is_contained({"offload", "simd", "ivdep", "cilk"}, wordOf(Taken[1]));
  return Governs ? SegmentKind::Prefix : SegmentKind::Plain;
}

SegmentKind SegmentReader::takeHeader() {
  take();
  if (wordOf(peek()) == "_Simd")
    take();
  takeIf(tok::exclaim);
  if (takeIf(tok::kw_consteval))
    return SegmentKind::Plain;
  takeIf(tok::kw_constexpr);
  takeIf(tok::kw_co_await);
  if (peek().is(tok::l_paren))
    takeUnit();
  return SegmentKind::Header;
}

SegmentKind SegmentReader::takeSimple() {
  // Braces belong to an expression only once something shows that this is one.
  bool InExpression = false;
  bool IsTemplate = peek().is(tok::kw_template);
  while (!takeIf(tok::semi) && !isClosing(peek()) && peek().isNot(tok::eof)) {
    if (!InExpression && takeIf(tok::l_brace))
      break;
    if (peek().is(tok::annot_pragma_openmp) || wordOf(peek()) == PragmaBegin)
      break;
    if (Taken.size() == 1 && takeIf(tok::colon))
      return SegmentKind::Plain;
    if (!IsTemplate && (Taken.empty() || Taken.back().isNot(tok::kw_operator)))
      InExpression |= isAssignment(peek()) || peek().is(tok::kw_return);
    bool IsFirst = Taken.empty();
    takeUnit();
    if (IsFirst && Taken.size() > 1 && Taken[0].is(tok::l_square) &&
        Taken[1].is(tok::l_square))
      return SegmentKind::Plain;
  }
  return SegmentKind::Simple;
}

SegmentKind SegmentReader::takeSegment() {
  switch (peek().getKind()) {
  case tok::kw_if:
  case tok::kw_for:
  case tok::kw_while:
  case tok::kw_switch:
    return takeHeader();
  case tok::kw_case:
    takeCaseLabel();
    return SegmentKind::Plain;
  case tok::annot_pragma_loop_hint:
    take();
    return SegmentKind::Prefix;
  case tok::annot_pragma_openmp:
  case tok::annot_pragma_openacc:
    takeThrough([](const Token &Tok) {
      return Tok.isOneOf(tok::annot_pragma_openmp_end,
                         tok::annot_pragma_openacc_end);
    });
    return SegmentKind::Plain;
  default:
    break;
  }

  StringRef Word = wordOf(peek());
  if (Word == PragmaBegin)
    return takePragma();
  if (Word == "_Cilk_for")
    return takeHeader();
  if (peek().isOneOf(tok::kw_else, tok::kw_do, tok::l_brace) ||
      isClosing(peek()) || peek().isAnnotation() || Word == "_Simd" ||
      Word == "_Cilk_spawn") {
    take();
    return SegmentKind::Plain;
  }
  return takeSimple();
}

Segment SegmentReader::next() {
  SegmentKind Kind = takeSegment();
  return {Kind, std::exchange(Taken, {})};
}

} // namespace gfx
