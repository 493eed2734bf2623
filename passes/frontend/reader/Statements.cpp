// Malformed statements are copied as they are, for clang to diagnose.
#include "passes/frontend/reader/Statements.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace gfx {

constexpr unsigned MaxNesting = 256;

void StatementCopier::copyNext() {
  if (Hook() == Rewritten::Nothing)
    copyToken();
}

bool StatementCopier::copyIf(tok::TokenKind Kind) {
  if (In.peek().isNot(Kind))
    return false;
  copyToken();
  return true;
}

void StatementCopier::copyGroup() {
  if (!isOpening(In.peek()))
    return;
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  if (Nesting > MaxNesting)
    return refuseNesting();
  int Depth = 0;
  do {
    Depth += isOpening(In.peek()) - isClosing(In.peek());
    copyNext();
  } while (Depth > 0 && In.peek().isNot(tok::eof));
}

void StatementCopier::copyThrough(tok::TokenKind Last) {
  while (!copyIf(Last) && !isClosing(In.peek()) && In.peek().isNot(tok::eof)) {
    if (isOpening(In.peek()))
      copyGroup();
    else
      copyNext();
  }
}

void StatementCopier::copyCaseLabel() {
  size_t Start = Out.size();
  do
    copyThrough(tok::colon);
  while (Out.back().is(tok::colon) && In.peek().isNot(tok::eof) &&
         !isClosing(In.peek()) &&
         split(TokenRange(Out).drop_front(Start), tok::colon).size() == 1);
}

void StatementCopier::copyKeywordAndCondition() {
  copyToken();
  copyIf(tok::exclaim);
  if (copyIf(tok::kw_consteval))
    return;
  copyIf(tok::kw_constexpr);
  copyIf(tok::kw_co_await);
  copyGroup();
}

/// Returns whether the statement goes on with another, as after a label.
bool StatementCopier::copyStatementPart() {
  if (Rewritten Result = Hook(); Result != Rewritten::Nothing)
    return Result == Rewritten::Fragment;

  switch (In.peek().getKind()) {
  case tok::l_brace:
    copyGroup();
    return false;
  case tok::kw_if:
    copyKeywordAndCondition();
    copyStatement();
    return copyIf(tok::kw_else);
  case tok::kw_for:
  case tok::kw_while:
  case tok::kw_switch:
    copyKeywordAndCondition();
    copyStatement();
    return false;
  case tok::kw_do:
    copyToken();
    copyStatement();
    copyThrough(tok::semi);
    return false;
  case tok::kw_try:
    copyToken();
    copyGroup();
    while (copyIf(tok::kw_catch)) {
      copyGroup();
      copyGroup();
    }
    return false;
  case tok::kw_case:
  case tok::kw_default:
    copyCaseLabel();
    return true;
  case tok::annot_pragma_openmp:
    copyThrough(tok::annot_pragma_openmp_end);
    return true;
  default:
    break;
  }

  if (In.peek().isAnnotation()) {
    copyToken();
    return true;
  }
  if (In.peek().is(tok::identifier) && In.peek(1).is(tok::colon)) {
    copyThrough(tok::colon);
    return true;
  }
  if (In.peek().is(tok::l_square) && In.peek(1).is(tok::l_square)) {
    copyGroup();
    return true;
  }
  copyThrough(tok::semi);
  return false;
}

void StatementCopier::copyStatement() {
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  if (Nesting > MaxNesting)
    return refuseNesting();
  while (copyStatementPart())
    continue;
}

void StatementCopier::refuseNesting() {
  failFatally(PP, In.peek().getLocation(),
              "statements in a parallel loop are nested more than " +
                  llvm::Twine(MaxNesting) + " deep");
  In.abandon();
}

TokenList StatementCopier::capture(llvm::function_ref<void()> Copy) {
  size_t Start = Out.size();
  Copy();
  TokenList Captured(Out.begin() + Start, Out.end());
  Out.resize(Start);
  return Captured;
}

} // namespace gfx
