// The step is parsed first, because it names the control variable beyond doubt.
#include "passes/frontend/reader/LoopHeader.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

const Token *asName(TokenRange Tokens) {
  Tokens = stripParentheses(Tokens);
  return Tokens.size() == 1 && Tokens[0].is(tok::identifier) ? &Tokens[0]
                                                             : nullptr;
}

/// The test with its sides exchanged; tok::unknown if it is not a test.
tok::TokenKind mirror(tok::TokenKind Test) {
  switch (Test) {
  case tok::less:
    return tok::greater;
  case tok::lessequal:
    return tok::greaterequal;
  case tok::greater:
    return tok::less;
  case tok::greaterequal:
    return tok::lessequal;
  case tok::exclaimequal:
    return tok::exclaimequal;
  default:
    return tok::unknown;
  }
}

/// Whether a '&' after these tokens is binary. After "(T *)" it is not.
bool endsWithOperand(TokenRange Tokens) {
  if (Tokens.empty())
    return false;
  if (Tokens.back().is(tok::r_paren))
    return Tokens.size() > 1 && Tokens.drop_back().back().isNot(tok::star);
  return Tokens.back().isLiteral() ||
         Tokens.back().isOneOf(tok::identifier, tok::r_square);
}

/// The length of the template arguments that may start \p Tokens, or zero.
size_t templateArgumentsLength(TokenRange Tokens) {
  int Depth = 0;
  for (size_t I = 0; I < Tokens.size(); I += unitLength(Tokens.slice(I))) {
    Depth += Tokens[I].is(tok::less) - Tokens[I].is(tok::greater) -
             2 * Tokens[I].is(tok::greatergreater);
    if (Depth <= 0)
      return I + 1;
  }
  return 0;
}

class HeaderParser {
public:
  HeaderParser(Preprocessor &PP, SourceLocation Keyword, LoopSyntax Syntax)
      : PP(PP), Keyword(Keyword), Syntax(Syntax) {}

  bool parse(TokenRange Tokens);
  LoopHeader Result;

private:
  bool error(TokenRange At, const Twine &Message) {
    std::string Text = Message.str();
    constexpr StringLiteral Cilk = "a cilk_for";
    if (size_t Found = Text.find(Cilk);
        Found != std::string::npos && Syntax == LoopSyntax::OpenMP)
      Text.replace(Found, Cilk.size(), "an offloaded loop");
    return Syntax != LoopSyntax::Quiet &&
           fail(PP, At.empty() ? Keyword : At.front().getLocation(), Text);
  }
  StringRef name() const { return wordOf(*Result.Variable); }
  bool isVariable(TokenRange Tokens) const {
    return asName(Tokens) && wordOf(*asName(Tokens)) == name();
  }
  bool hasOperator(TokenRange Tokens,
                   function_ref<bool(size_t)> IsOperator) const;
  bool hasComma(TokenRange Tokens) const;
  bool isWholeOperand(TokenRange Limit) const;
  bool checkInvariant(TokenRange Tokens, StringRef What);
  bool checkDirection(TokenRange Tokens);
  bool parseStep(TokenRange Tokens);
  bool parseInit(TokenRange Tokens);
  bool parseTest(TokenRange Tokens);
  bool parseRange(TokenRange Element, TokenRange Range);

  Preprocessor &PP;
  SourceLocation Keyword;
  LoopSyntax Syntax;
};

/// Asks about each token outside brackets and template arguments.
bool HeaderParser::hasOperator(TokenRange Tokens,
                               function_ref<bool(size_t)> IsOperator) const {
  for (size_t I = 0; I < Tokens.size();) {
    TokenRange Rest = Tokens.drop_front(I);
    size_t Skipped = PP.getLangOpts().CPlusPlus && Rest[0].is(tok::less)
                         ? templateArgumentsLength(Rest)
                         : 0;
    if (!Skipped && IsOperator(I))
      return true;
    I += Skipped ? Skipped : unitLength(Rest);
  }
  return false;
}

bool HeaderParser::hasComma(TokenRange Tokens) const {
  return hasOperator(Tokens,
                     [&](size_t I) { return Tokens[I].is(tok::comma); });
}

/// False for the "n && ok" of "i < n && ok", which the test does not compare.
bool HeaderParser::isWholeOperand(TokenRange Limit) const {
  return !hasOperator(Limit, [&](size_t I) {
    if (Limit[I].is(tok::amp))
      return endsWithOperand(Limit.take_front(I));
    return mirror(Limit[I].getKind()) != tok::unknown ||
           Limit[I].isOneOf(tok::ampamp, tok::pipepipe, tok::pipe, tok::caret,
                            tok::question, tok::comma, tok::equalequal,
                            tok::equal, tok::plusequal, tok::minusequal);
  });
}

bool HeaderParser::checkInvariant(TokenRange Tokens, StringRef What) {
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (wordOf(Tokens[I]) == name() &&
        !(I && Tokens[I - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon)))
      return error(Tokens[I], "the " + What +
                                  " of a cilk_for is evaluated once, so it "
                                  "cannot use '" +
                                  name() + "'");
  return true;
}

bool HeaderParser::parseStep(TokenRange Tokens) {
  Tokens = stripParentheses(Tokens);
  size_t Length = unitLength(Tokens);
  if (Tokens.size() > Length) {
    bool IsPrefix = Tokens[0].isOneOf(tok::plusplus, tok::minusminus);
    const Token &Operator = Tokens[IsPrefix ? 0 : Length];
    Result.Variable =
        asName(IsPrefix ? Tokens.drop_front() : Tokens.take_front(Length));
    Result.Subtracts = Operator.isOneOf(tok::minusminus, tok::minusequal);
    if (!IsPrefix)
      Result.Step = Tokens.drop_front(Length + 1);
    bool Fits = Result.Step.empty()
                    ? Operator.isOneOf(tok::plusplus, tok::minusminus)
                    : Operator.isOneOf(tok::plusequal, tok::minusequal);
    if (Result.Variable && Fits && !hasComma(Result.Step))
      return checkInvariant(Result.Step, "step");
  }
  return error(Tokens, "the step of a cilk_for must apply ++, --, += or -= to "
                       "one control variable");
}

bool HeaderParser::parseInit(TokenRange Tokens) {
  Result.Init = Tokens;
  if (Tokens.empty())
    return true;
  if (hasComma(Tokens))
    return error(Tokens, "a cilk_for has only one control variable");
  size_t Length = unitLength(Tokens);
  if (Length < Tokens.size() && isVariable(Tokens.take_front(Length)) &&
      Tokens[Length].is(tok::equal))
    return true;

  // The name is followed by its initializer, or ends the "(*p)" of "(*p)[8]".
  TokenRange Declaration = split(Tokens, tok::equal).front();
  for (size_t I = Length; I < Declaration.size() && I + 1 < Tokens.size();
       ++I) {
    bool IsInner =
        Tokens[I - 1].is(tok::star) && Tokens[I + 1].is(tok::r_paren);
    if (wordOf(Tokens[I]) == name() &&
        (IsInner
             ? Declaration.size() < Tokens.size()
             : Tokens[I + 1].isOneOf(tok::equal, tok::l_paren, tok::l_brace))) {
      Result.Variable = &Tokens[I];
      Result.Declares = true;
      return true;
    }
  }
  return error(Tokens, "a cilk_for must start by initialising its control "
                       "variable '" +
                           name() + "'");
}

bool HeaderParser::parseTest(TokenRange Tokens) {
  Tokens = stripParentheses(Tokens);
  for (size_t I = unitLength(Tokens); I + 1 < Tokens.size();
       I += unitLength(Tokens.drop_front(I))) {
    tok::TokenKind Test = Tokens[I].getKind();
    if (mirror(Test) == tok::unknown)
      continue;
    TokenRange Left = Tokens.take_front(I), Right = Tokens.drop_front(I + 1);
    if (!isVariable(Left) && !isVariable(Right))
      continue;
    Result.Test = isVariable(Left) ? Test : mirror(Test);
    Result.Limit = isVariable(Left) ? Right : Left;
    if (isWholeOperand(Result.Limit))
      return checkInvariant(Result.Limit, "limit");
  }
  return error(Tokens, "the test of a cilk_for must compare '" + name() +
                           "' with a limit, using <, <=, >, >= or !=");
}

/// Only a step that is written as a number shows its direction.
bool HeaderParser::checkDirection(TokenRange Tokens) {
  TokenRange Step = stripParentheses(Result.Step);
  bool Down = Result.Subtracts;
  if (Step.size() == 2 && Step[0].is(tok::minus)) {
    Down = !Down;
    Step = Step.drop_front();
  }
  if (!Step.empty()) {
    uint64_t Value = 0;
    if (StringRef(spell(PP, Step)).getAsInteger(0, Value))
      return true;
    if (Value == 0)
      return error(Tokens, "the step of a cilk_for cannot be zero");
  }
  if (Down ? Result.countsUp() : Result.countsDown())
    return error(Tokens,
                 "this step moves '" + name() + "' away from the limit");
  return true;
}

bool HeaderParser::parseRange(TokenRange Element, TokenRange Range) {
  if (Element.empty() || Range.empty())
    return error({}, "expected 'for (element : range)'");
  if (!PP.getLangOpts().CPlusPlus14)
    return error({}, "a cilk_for over a range needs C++14");
  auto *Iterator = new (PP.getPreprocessorAllocator()) Token;
  Iterator->startToken();
  Iterator->setKind(tok::identifier);
  Iterator->setIdentifierInfo(PP.getIdentifierInfo("gfx_iterator_"));
  Iterator->setLocation(Keyword);
  Result.Variable = Iterator;
  Result.Declares = true;
  Result.Test = tok::exclaimequal;
  Result.Element = Element;
  Result.Range = Range;
  return true;
}

bool HeaderParser::parse(TokenRange Tokens) {
  SmallVector<TokenRange> Parts;
  if (Tokens.size() >= 2 && Tokens.back().is(tok::r_paren) &&
      unitLength(Tokens) == Tokens.size())
    Parts = split(Tokens.drop_front().drop_back(), tok::semi);
  if (PP.getLangOpts().CPlusPlus && (Parts.size() == 1 || Parts.size() == 2))
    if (SmallVector<TokenRange> Sides = split(Parts.back(), tok::colon);
        Sides.size() == 2) {
      Result.Init = Parts.size() == 2 ? Parts[0] : TokenRange();
      return parseRange(Sides[0], Sides[1]);
    }
  if (Parts.size() != 3)
    return error(
        {}, Syntax == LoopSyntax::Cilk
                ? "expected 'cilk_for (start; test; step)'"
                : "an offloaded loop needs the form 'for (start; test; step)'");
  return parseStep(Parts[2]) && parseInit(Parts[0]) && parseTest(Parts[1]) &&
         checkDirection(Parts[2]);
}

} // namespace

std::optional<LoopHeader> parseLoopHeader(Preprocessor &PP,
                                          SourceLocation Keyword,
                                          TokenRange Tokens,
                                          LoopSyntax Syntax) {
  HeaderParser Parser(PP, Keyword, Syntax);
  if (Syntax != LoopSyntax::Quiet && !checkSize(PP, Tokens, "this loop header"))
    return std::nullopt;
  if (!Parser.parse(Tokens))
    return std::nullopt;
  return Parser.Result;
}

} // namespace gfx
