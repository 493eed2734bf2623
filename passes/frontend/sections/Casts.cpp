#include "passes/frontend/sections/Casts.h"
#include "passes/frontend/sections/Syntax.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral Templates = R"(# 1 "<built-in>" 3
#define __gfx_has_any_rows 1
template <class __gfx_T> struct __gfx_rows {
  typedef __gfx_T (*__gfx_unknown)[];
  template <unsigned long __gfx_N> using __gfx_known = __gfx_T (*)[__gfx_N];
  __gfx_unknown __gfx_pointer;
  operator __gfx_unknown() const { return __gfx_pointer; }
  template <unsigned long __gfx_N> operator __gfx_known<__gfx_N>() const {
    return (__gfx_known<__gfx_N>)__gfx_pointer;
  }
};
struct __gfx_any_rows {
  template <class __gfx_T>
  __gfx_rows<__gfx_T> operator->*(__gfx_T (*__gfx_pointer)[]) const {
    return {__gfx_pointer};
  }
};
)";

/// Whether "(*)[]" starts at \p At.
bool isUnknownRows(TokenRange Tokens, size_t At) {
  return At + 5 < Tokens.size() && Tokens[At].is(tok::l_paren) &&
         Tokens[At + 1].is(tok::star) && Tokens[At + 2].is(tok::r_paren) &&
         Tokens[At + 3].is(tok::l_square) && Tokens[At + 4].is(tok::r_square);
}

/// Where the innermost group that is open after \p Tokens starts.
std::optional<size_t> findOpening(TokenRange Tokens) {
  int Depth = 0;
  for (size_t I = Tokens.size(); I-- > 0;) {
    Depth += isClosing(Tokens[I]) - isOpening(Tokens[I]);
    if (Depth < 0)
      return I;
  }
  return std::nullopt;
}

/// Whether one operand starts \p Rest and ends an argument or an initialiser.
bool isLoneOperand(TokenRange Rest) {
  size_t End = 0;
  while (End < Rest.size() && !isClosing(Rest[End]) &&
         !Rest[End].isOneOf(tok::comma, tok::semi))
    End += unitAt(Rest, End).size();
  return End != 0 && !Rest[0].is(tok::l_brace) &&
         findOperators(Rest.take_front(End)).empty();
}

/// The name in the declarator "T (*name)[n]" that ends \p Left, if one does.
TokenRange declaredRows(TokenRange Left) {
  size_t Length = Left.size();
  while (!Left.empty() && Left.back().is(tok::r_square))
    Left = Left.take_front(findOpening(Left.drop_back()).value_or(0));
  if (Left.size() == Length || Left.empty() || Left.back().isNot(tok::r_paren))
    return {};
  size_t Open = findOpening(Left.drop_back()).value_or(0);
  TokenRange Name = Left.drop_back().take_back();
  bool FollowsType =
      Open && (Left[Open - 1].isOneOf(tok::greater, tok::comma, tok::star) ||
               !wordOf(Left[Open - 1]).empty());
  return FollowsType && Left[Open + 1].is(tok::star) &&
                 Name[0].is(tok::identifier)
             ? Name
             : TokenRange();
}

/// The variable or member that is all of the statement so far, if one is.
TokenRange assignedName(TokenRange Left) {
  size_t Start = Left.size();
  while (Start && Left[Start - 1].isOneOf(tok::identifier, tok::kw_this)) {
    --Start;
    if (Start == 0 ||
        Left[Start - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      return Left.drop_front(Start);
    if (!Left[--Start].isOneOf(tok::period, tok::arrow, tok::coloncolon))
      break;
  }
  return {};
}

/// Writes what must precede the cast that follows \p Before.
void writeConversion(Preprocessor &PP, TokenRange Before, TokenList &Out) {
  CodeBuilder Code(PP, Out, Before.back().getLocation());
  const Token &Last = Before.back();
  TokenRange Left = Before.drop_back(), Name;
  if (Last.is(tok::equal))
    Name = declaredRows(Left).empty() ? assignedName(Left) : declaredRows(Left);
  if (!Name.empty())
    return Code.bind("name", Name).write("(__typeof__($name))");

  bool IsFirstArgument = Last.is(tok::l_paren) && !Left.empty() &&
                         Left.back().isOneOf(tok::identifier, tok::greater);
  if ((IsFirstArgument || Last.isOneOf(tok::comma, tok::kw_return)) &&
      PP.isMacroDefined("__gfx_has_any_rows")) {
    // The templates' lexer has no such token.
    Code.write("@any_rows() ->");
    Out.back().setKind(tok::arrowstar);
  }
}

} // namespace

void predefineRowConversion(Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  StringRef Text = SM.getBufferData(SM.getMainFileID());
  // Nothing may precede the first line of a module.
  if (PP.getLangOpts().CPlusPlus11 &&
      Regex(R"(\( *\* *\) *\[ *\])").match(Text) &&
      !Regex("^(export +)?module[ ;]", Regex::Newline).match(Text))
    PP.setPredefines(Templates.str() + PP.getPredefines());
}

void convertRowCasts(Preprocessor &PP, TokenList &Tokens) {
  if (!PP.getLangOpts().CPlusPlus)
    return;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (!isUnknownRows(Tokens, I))
      continue;
    TokenRange All = Tokens;
    size_t Open = findOpening(All.take_front(I)).value_or(0);
    if (Open == 0 || All[Open].isNot(tok::l_paren) ||
        !isLoneOperand(All.drop_front(Open + unitAt(All, Open).size())))
      continue;
    TokenList Conversion;
    writeConversion(PP, All.take_front(Open), Conversion);
    Tokens.insert(Tokens.begin() + Open, Conversion.begin(), Conversion.end());
    I += Conversion.size();
  }
}

} // namespace gfx
