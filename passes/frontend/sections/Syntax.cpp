// A section is a subscript with a colon that no '?' accounts for, which is
// never valid C or C++.
#include "passes/frontend/sections/Syntax.h"

#include "clang/Basic/OperatorPrecedence.h"

using namespace clang;
using namespace llvm;

namespace gfx {

static prec::Level precedenceOf(const Token &Tok) {
  return getBinOpPrecedence(Tok.getKind(), /*GreaterThanIsOperator=*/true,
                            /*CPlusPlus11=*/true);
}

static bool isKeyword(const Token &Tok) {
  return tok::getKeywordSpelling(Tok.getKind()) != nullptr;
}

static bool isNamedCast(const Token &Tok) {
  return Tok.isOneOf(tok::kw_static_cast, tok::kw_reinterpret_cast,
                     tok::kw_const_cast, tok::kw_dynamic_cast);
}

TokenRange unitAt(TokenRange Tokens, size_t At) {
  TokenRange Rest = Tokens.drop_front(At);
  size_t Length = unitLength(Rest);
  return Length ? Rest.take_front(Length) : Rest;
}

TokenRange inside(TokenRange Group) {
  return Group.size() < 2 ? TokenRange() : Group.drop_front().drop_back();
}

bool isAssignment(const Token &Tok) {
  return precedenceOf(Tok) == prec::Assignment;
}

bool isBlock(TokenRange Unit) {
  return Unit.front().is(tok::l_brace) &&
         any_of(Unit, [](const Token &Tok) { return Tok.is(tok::semi); });
}

/// Whether a '::' in \p Subscript can only be two of a section's colons.
static bool hasJoinedColons(const LangOptions &Options, TokenRange Subscript) {
  for (size_t I = 0; I < Subscript.size(); I += unitAt(Subscript, I).size())
    if (Subscript[I].is(tok::coloncolon) &&
        (!Options.CPlusPlus || I + 1 == Subscript.size() ||
         Subscript[I + 1].isLiteral() || (I && Subscript[I - 1].isLiteral())))
      return true;
  return false;
}

bool isSectionAt(const LangOptions &Options, TokenRange Tokens, size_t At) {
  if (At == 0 || Tokens[At].isNot(tok::l_square))
    return false;
  const Token &Before = Tokens[At - 1];
  if (!Before.isOneOf(tok::identifier, tok::kw_this, tok::greater) &&
      !isClosing(Before) && !Before.isLiteral())
    return false;
  TokenRange Subscript = inside(unitAt(Tokens, At));
  return split(Subscript, tok::colon).size() > 1 ||
         hasJoinedColons(Options, Subscript);
}

const Token *findVarying(const LangOptions &Options, TokenRange Tokens) {
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (Tokens[I].is(tok::l_brace) && isBlock(unitAt(Tokens, I)))
      I += unitAt(Tokens, I).size() - 1;
    else if (isSectionAt(Options, Tokens, I) ||
             wordOf(Tokens[I]) == ImplicitIndex)
      return &Tokens[I];
  }
  return nullptr;
}

bool mayHoldNotation(TokenRange Tokens) {
  int Squares = 0;
  for (const Token &Tok : Tokens) {
    Squares += Tok.is(tok::l_square) - Tok.is(tok::r_square);
    if (Squares > 0 && Tok.isOneOf(tok::colon, tok::coloncolon))
      return true;
    if (Tok.is(tok::identifier) && wordOf(Tok).starts_with("__sec_"))
      return true;
  }
  return false;
}

bool hasEffects(TokenRange Tokens) {
  for (auto [I, Tok] : enumerate(Tokens)) {
    if (isAssignment(Tok) ||
        Tok.isOneOf(tok::plusplus, tok::minusminus, tok::semi, tok::kw_new,
                    tok::kw___builtin_va_arg))
      return true;
    if (I && Tok.is(tok::l_paren) &&
        Tokens[I - 1].isOneOf(tok::identifier, tok::r_paren, tok::r_square,
                              tok::greater, tok::greatergreater))
      return true;
  }
  return false;
}

bool mayBeType(TokenRange Tokens) {
  if (Tokens.empty())
    return false;
  const Token &First = Tokens.front();
  if (isKeyword(First))
    return !isNamedCast(First) &&
           !First.isOneOf(tok::kw_this, tok::kw_sizeof, tok::kw___extension__);
  return Tokens.back().isOneOf(tok::star, tok::amp, tok::ampamp, tok::greater,
                               tok::greatergreater, tok::kw_const) ||
         all_of(Tokens, [](const Token &Tok) {
           return Tok.isOneOf(tok::identifier, tok::coloncolon);
         });
}

bool isDeclarationOrJump(TokenRange Statement) {
  if (Statement.empty())
    return false;
  if (isKeyword(Statement[0]))
    return mayBeType(Statement) &&
           !Statement[0].isOneOf(tok::kw_delete, tok::kw___real, tok::kw___imag,
                                 tok::kw__Generic);
  TokenRange Rest = Statement.drop_while(
      [](const Token &Tok) { return Tok.is(tok::coloncolon); });
  while (Rest.size() > 2 && Rest[1].is(tok::coloncolon))
    Rest = Rest.drop_front(2);
  return Rest.size() > 1 && Rest[0].is(tok::identifier) &&
         Rest[1].is(tok::identifier);
}

size_t templateArgumentsAt(TokenRange Tokens, size_t At) {
  if (At == 0 || Tokens[At].isNot(tok::less) ||
      !(Tokens[At - 1].is(tok::identifier) || isNamedCast(Tokens[At - 1])))
    return 0;
  int Depth = 0;
  for (size_t I = At; I + 1 < Tokens.size(); I += unitAt(Tokens, I).size()) {
    const Token &Tok = Tokens[I];
    if (Tok.isOneOf(tok::ampamp, tok::pipepipe, tok::question, tok::colon) ||
        isAssignment(Tok) ||
        (isOpening(Tok) && mayHoldNotation(unitAt(Tokens, I))))
      return 0;
    Depth += Tok.is(tok::less) - Tok.is(tok::greater) -
             2 * Tok.is(tok::greatergreater);
    if (Depth <= 0)
      return Tokens[I + 1].isOneOf(tok::l_paren, tok::l_brace, tok::coloncolon)
                 ? I + 1 - At
                 : 0;
  }
  return 0;
}

SmallVector<size_t> findOperators(TokenRange Tokens) {
  SmallVector<size_t> Positions;
  bool AfterOperand = false;
  for (size_t I = 0; I < Tokens.size();) {
    const Token &Tok = Tokens[I];
    size_t Arguments = templateArgumentsAt(Tokens, I);
    bool Binary = precedenceOf(Tok) != prec::Unknown &&
                  precedenceOf(Tok) != prec::PointerToMember;
    if (Tok.is(tok::colon) || (Binary && !Arguments && AfterOperand)) {
      Positions.push_back(I);
      AfterOperand = false;
    } else if (!Binary && !Tok.isOneOf(tok::plusplus, tok::minusminus,
                                       tok::exclaim, tok::tilde)) {
      AfterOperand = Tok.isNot(tok::kw_sizeof);
    }
    I += Arguments ? Arguments : unitAt(Tokens, I).size();
  }
  return Positions;
}

SmallVector<TokenRange> splitAtOperator(TokenRange Tokens,
                                        tok::TokenKind Kind) {
  SmallVector<TokenRange> Parts;
  size_t Start = 0;
  int OpenConditionals = 0;
  for (size_t At : findOperators(Tokens)) {
    if (OpenConditionals == 0 && Tokens[At].is(Kind)) {
      Parts.push_back(Tokens.slice(Start, At - Start));
      Start = At + 1;
    } else {
      OpenConditionals +=
          Tokens[At].is(tok::question) - Tokens[At].is(tok::colon);
    }
  }
  Parts.push_back(Tokens.drop_front(Start));
  return Parts;
}

} // namespace gfx
