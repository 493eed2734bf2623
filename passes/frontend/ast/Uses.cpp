// Questions about the tokens of a region's body.
#include "passes/frontend/ast/Uses.h"
#include "passes/frontend/sections/Syntax.h"

using namespace llvm;

namespace gfx::openmp {

/// Whether the word at \p Index is a member or has a qualifier.
static bool isQualified(TokenRange Tokens, size_t Index) {
  return Index &&
         Tokens[Index - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
}

/// The end of the subscripts and members that follow the word at \p Index.
static size_t endOfAccess(TokenRange Tokens, size_t Index) {
  for (++Index; Index + 1 < Tokens.size();) {
    if (Tokens[Index].is(tok::l_square))
      Index += std::max<size_t>(unitLength(Tokens.drop_front(Index)), 1);
    else if (Tokens[Index].isOneOf(tok::period, tok::arrow))
      Index += 2;
    else
      break;
  }
  return Index;
}

const Token *findWord(TokenRange Body, StringRef Word) {
  const Token *Found =
      find_if(Body, [&](const Token &Tok) { return wordOf(Tok) == Word; });
  return Found == Body.end() ? nullptr : Found;
}

const Token *findLoopDirective(clang::Preprocessor &PP, TokenRange Body) {
  for (size_t I = 0; I < Body.size(); ++I)
    if (Body[I].is(tok::annot_pragma_openmp) &&
        Directive(PP, Body.drop_front(I)).governsLoop())
      return &Body[I];
  return nullptr;
}

bool mayChange(TokenRange Body, const Token &Name) {
  for (size_t I = 1; I < Body.size(); ++I) {
    if (wordOf(Body[I]) != wordOf(Name) || isQualified(Body, I))
      continue;
    size_t End = endOfAccess(Body, I);
    if (End == I + 1 || End >= Body.size())
      return true;
    // Only an element that is an operand of arithmetic is sure to be just read.
    auto Computes = [](const Token &Tok) {
      return Tok.isOneOf(tok::slash, tok::percent, tok::less, tok::greater,
                         tok::equalequal, tok::plusequal, tok::minusequal);
    };
    if (isAssignment(Body[End]) ||
        Body[End].isOneOf(tok::plusplus, tok::minusminus, tok::l_paren) ||
        Body[I - 1].isOneOf(tok::plusplus, tok::minusminus, tok::amp) ||
        !(Computes(Body[I - 1]) || Computes(Body[End]) ||
          Body[End].is(tok::star) ||
          (I > 1 && Body[I - 1].is(tok::star) &&
           Body[I - 2].isOneOf(tok::r_square, tok::numeric_constant))))
      return true;
  }
  return false;
}

/// Whether \p Loop assigns to \p Name, takes its address, or passes it on.
static bool isAssigned(TokenRange Loop, const Token &Name) {
  for (size_t I = 1; I < Loop.size(); ++I) {
    if (wordOf(Loop[I]) != wordOf(Name) || isQualified(Loop, I))
      continue;
    const Token &Before = Loop[I - 1];
    const Token &After = Loop[std::min(endOfAccess(Loop, I), Loop.size() - 1)];
    if (isAssignment(After) ||
        After.isOneOf(tok::plusplus, tok::minusminus, tok::l_paren) ||
        Before.isOneOf(tok::plusplus, tok::minusminus, tok::amp) ||
        (Before.isOneOf(tok::l_paren, tok::comma) &&
         After.isOneOf(tok::r_paren, tok::comma)))
      return true;
  }
  return false;
}

/// Whether every use of \p Name in \p Loop follows an assignment to it, in the
/// same statement as that or in a later one of its block.
static bool isSetBeforeUse(TokenRange Loop, const Token &Name) {
  std::optional<int> SetAt;
  int Depth = 0;
  for (size_t I = 1; I + 1 < Loop.size(); ++I) {
    Depth += Loop[I].is(tok::l_brace) - Loop[I].is(tok::r_brace);
    if (SetAt && Depth < *SetAt)
      SetAt.reset();
    if (SetAt || wordOf(Loop[I]) != wordOf(Name) || isQualified(Loop, I))
      continue;
    bool Starts = Loop[I - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
                  (I > 1 && Loop[I - 2].is(tok::kw_for));
    TokenRange Value = Loop.drop_front(I + 1).take_until(
        [](const Token &Tok) { return Tok.is(tok::semi); });
    if (!Starts || Loop[I + 1].isNot(tok::equal) ||
        findWord(Value, wordOf(Name)))
      return false;
    SetAt = Depth;
  }
  return true;
}

const Private *findCarried(const Construct &C, TokenRange Loop) {
  for (const Private &Own : C.Privates)
    if (!Own.Single && (Own.Initialized || canRepeat(Loop)) &&
        isAssigned(Loop, Own.Name) && !isSetBeforeUse(Loop, Own.Name))
      return &Own;
  return nullptr;
}

bool canRepeat(TokenRange Body) {
  for (size_t I = 0; I + 2 < Body.size(); ++I)
    if (Body[I].is(tok::kw_goto) ||
        (Body[I].is(tok::kw_static) &&
         !Body[I + 1].isOneOf(tok::kw_const, tok::kw_constexpr)) ||
        (Body[I].isOneOf(tok::semi, tok::l_brace, tok::r_brace) &&
         Body[I + 1].is(tok::identifier) && Body[I + 2].is(tok::colon)))
      return false;
  return true;
}

} // namespace gfx::openmp
