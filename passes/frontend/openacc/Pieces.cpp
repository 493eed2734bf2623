#include "passes/frontend/openacc/Pieces.h"
#include "passes/frontend/reader/Lookahead.h"
#include "passes/frontend/sections/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gfx::openacc {
namespace {

bool isStep(const Token &Tok) {
  return Tok.isOneOf(tok::plusplus, tok::minusminus);
}

bool startsCall(TokenRange Code, size_t At) {
  if (At == 0 || Code[At].isNot(tok::l_paren))
    return false;
  const Token &Before = Code[At - 1];
  const bool IsCast = At > 1 && Before.is(tok::r_paren) &&
                      Code[At - 2].isNot(tok::identifier) &&
                      !wordOf(Code[At - 2]).empty();
  return Before.isOneOf(tok::identifier, tok::r_paren, tok::r_square) &&
         !IsCast &&
         !isOneOf(wordOf(Before), "size min max abs fabs fmin fmax sqrt");
}

/// Whether the expressions change nothing, or with \p MaySet only variables
/// that they name.
bool isHarmless(TokenRange Code, bool MaySet) {
  auto Is = [&](size_t At, auto... Kinds) {
    return At < Code.size() && (Code[At].is(Kinds) || ...);
  };
  auto SetsName = [&](size_t At) {
    if (isAssignment(Code[At]))
      return Is(At - 1, tok::identifier) &&
             (At == 1 || Is(At - 2, tok::comma, tok::l_paren, tok::r_paren));
    if (Is(At - 1, tok::identifier))
      return !Is(At - 2, tok::period, tok::arrow, tok::coloncolon);
    return Is(At + 1, tok::identifier) &&
           !Is(At + 2, tok::l_square, tok::period, tok::arrow, tok::coloncolon);
  };
  for (size_t I = 0; I < Code.size(); ++I) {
    if (startsCall(Code, I) ||
        Code[I].isOneOf(tok::semi, tok::kw_new, tok::kw_delete))
      return false;
    if ((isStep(Code[I]) || isAssignment(Code[I])) && !(MaySet && SetsName(I)))
      return false;
  }
  return true;
}

/// Nothing if only the meaning of its names could tell.
std::optional<bool> isDeclaration(TokenRange Code) {
  if (Code.size() < 2)
    return false;
  if (Code[0].isNot(tok::identifier))
    return !wordOf(Code[0]).empty() &&
           !Code[0].isOneOf(tok::kw_switch, tok::kw_try, tok::kw_return,
                            tok::kw_this, tok::kw_goto, tok::kw_throw,
                            tok::kw_asm, tok::kw_static_cast,
                            tok::kw___extension__);
  if (Code[1].isOneOf(tok::coloncolon, tok::less) ||
      (Code[1].is(tok::l_paren) && Code.size() > 2 && Code[2].is(tok::star)))
    return std::nullopt;
  return !wordOf(Code[1]).empty() || Code[1].isOneOf(tok::star, tok::amp);
}

bool isHarmlessDeclaration(TokenRange Code) {
  return all_of(split(Code, tok::comma), [](TokenRange Declarator) {
    return all_of(split(Declarator, tok::equal),
                  [](TokenRange Side) { return isHarmless(Side, false); });
  });
}

bool isHarmlessStart(TokenRange Init) {
  return isDeclaration(Init) == true ? isHarmlessDeclaration(Init)
                                     : isHarmless(Init, true);
}

class Divider : Context {
public:
  Divider(const Context &Shared, bool InKernels)
      : Context(Shared), InKernels(InKernels) {}

  Piece divide(TokenRange Tokens);

private:
  /// Removes the statement that starts \p Rest, and returns it.
  TokenRange take(TokenRange &Rest);
  bool divideFor(Piece &Loop);
  bool divideParts(Piece &Whole);
  void chooseOrder(Piece &Loop);

  bool InKernels;
};

TokenRange Divider::take(TokenRange &Rest) {
  // An 'if' looks beyond its end, for 'else'.
  In.putBack(codeAt(Rest.front().getLocation()).tokens("}"));
  In.putBack(Rest);
  const size_t Taken = takeStatement(PP, In).size();
  for (size_t Left = Rest.size() + 1 - Taken; Left > 0; --Left)
    In.take();
  const TokenRange First = Rest.take_front(std::max<size_t>(Taken, 1));
  Rest = Rest.drop_front(First.size());
  return First;
}

void Divider::chooseOrder(Piece &Loop) {
  Iterations Said = Loop.Clauses.Are;
  if (Said == Iterations::Unsaid)
    Said = InKernels       ? Iterations::Auto
           : Loop.IsMarked ? Iterations::Independent
                           : Iterations::InOrder;
  if (Said == Iterations::InOrder)
    return;
  In.putBack(Loop.Statement);
  Loop.Header = peekHeader(PP, In, /*Quiet=*/true);
  takeStatement(PP, In);
  if (Said == Iterations::Independent) {
    Loop.Are = Said;
    return;
  }
  // An error in the survey may be that of a loop which does not count integers.
  const std::optional<LoopHeader> &Header = Loop.Header;
  if (File.Offload && Header && !Header->isOverRange() &&
      !Header->Init.empty() && isHarmlessStart(Header->Init) &&
      !findWord(Header->Init.drop_until(isAssignment),
                wordOf(*Header->Variable)) &&
      isHarmless(Header->Limit, false) && isHarmless(Header->Step, false) &&
      !Loop.Parts[0].Breaks && canRepeat(Loop.Statement) &&
      !(File.FindRegion && File.HadError(Loop.Statement.take_front())))
    Loop.Are = Iterations::Auto;
}

bool Divider::divideFor(Piece &Loop) {
  chooseOrder(Loop);
  const SmallVector<TokenRange> Three = split(Loop.Head, tok::semi);
  return Three.size() == 3 && isHarmlessStart(Three[0]) &&
         isHarmless(Three[1], true) && isHarmless(Three[2], true);
}

/// Returns whether the host could run what the statement has beside its parts.
bool Divider::divideParts(Piece &Whole) {
  TokenRange Rest = Whole.Statement;
  const Token &First = Rest.front();
  auto AddPart = [&] {
    Whole.Parts.push_back(Rest.empty() ? Piece() : divide(take(Rest)));
  };
  if (First.is(tok::l_brace)) {
    Whole.Is = Piece::Block;
    for (Rest = Rest.drop_front().drop_back(); !Rest.empty();)
      AddPart();
    return true;
  }
  Whole.Is = Piece::Control;
  Rest = Rest.drop_front();
  if (First.is(tok::kw_do)) {
    AddPart();
    Rest = Rest.drop_front(!Rest.empty());
  }
  Whole.Head = takeArguments(Rest);
  if (First.isNot(tok::kw_do))
    AddPart();
  if (First.is(tok::kw_if) && !Rest.empty()) {
    Rest = Rest.drop_front();
    AddPart();
  }
  if (First.is(tok::kw_for))
    return divideFor(Whole);
  return !Whole.Head.empty() && isDeclaration(Whole.Head) != true &&
         isHarmless(Whole.Head, true);
}

Piece Divider::divide(TokenRange Tokens) {
  Piece Result = {Piece::Serial, Tokens, Tokens};
  if (startsWithDirective(Tokens))
    if (const Directive D(PP, Tokens); D.is(Kind::Loop)) {
      Result.Statement = Tokens.drop_front(D.Whole.size());
      Result.Clauses = *readClauses(PP, D);
      Result.IsMarked = true;
    }
  const TokenRange Code = Result.Statement;
  if (!Code[0].isOneOf(tok::l_brace, tok::kw_if, tok::kw_for, tok::kw_while,
                       tok::kw_do) ||
      (Code.size() > 1 && Code[1].is(tok::kw_constexpr))) {
    Result.Breaks = Code[0].isNot(tok::kw_switch) && findWord(Code, "break");
    Result.Continues = findWord(Code, "continue");
    const std::optional<bool> Declares =
        wordOf(Code[0]) == PragmaBegin ? false : isDeclaration(Code);
    if (Code[0].isOneOf(tok::kw_break, tok::kw_continue))
      Result.Is = Piece::Jump;
    else if (Declares != false)
      Result.Is = Piece::Declaration;
    Result.Leaps = findWord(Code, "goto");
    return Result;
  }

  bool CanSplit = divideParts(Result);
  const bool IsLoop = !Code[0].isOneOf(tok::l_brace, tok::kw_if);
  for (const Piece &Part : Result.Parts) {
    Result.HoldsLaunch |= Part.hasLaunch();
    Result.Breaks |= Part.Breaks && !IsLoop;
    Result.Continues |= Part.Continues && !IsLoop;
    Result.Leaps |= Part.Leaps;
    CanSplit &= !Part.Leaps &&
                !(Part.Is == Piece::Serial && (Part.Breaks || Part.Continues));
    if (Part.Is == Piece::Declaration)
      CanSplit &= isDeclaration(Part.Tokens) == true &&
                  isHarmlessDeclaration(Part.Tokens.drop_back());
  }
  // No jump may leave a loop that is declared parallel.
  Result.Leaps &= !Result.isLaunched();
  Result.HoldsLaunch &= CanSplit;
  if (!CanSplit || !(Result.HoldsLaunch || Result.Breaks || Result.Continues))
    Result.Is = Piece::Serial;
  return Result;
}

} // namespace

Piece dividePieces(const Context &Shared, TokenRange Statement,
                   bool InKernels) {
  return Divider(Shared, InKernels).divide(Statement);
}

void forEachDeclared(TokenRange Declaration,
                     function_ref<void(const Token &)> Visit) {
  if (Declaration[0].isOneOf(tok::kw_typedef, tok::kw_using))
    return;
  for (TokenRange Declarator : split(Declaration.drop_back(), tok::comma)) {
    Declarator = Declarator.take_until([](const Token &Tok) {
      return Tok.isOneOf(tok::equal, tok::l_square, tok::l_brace);
    });
    if (!Declarator.empty() && Declarator.back().is(tok::identifier))
      Visit(Declarator.back());
  }
}

bool onlyReadsElements(TokenRange Body, const Token &Name) {
  auto IsArithmetic = [](const Token &Tok) {
    return Tok.isOneOf(tok::plus, tok::minus, tok::star, tok::slash);
  };
  for (size_t I = 1; I + 1 < Body.size(); ++I) {
    if (wordOf(Body[I]) != wordOf(Name))
      continue;
    const size_t After = I + 1 + unitLength(Body.drop_front(I + 1));
    if (Body[I + 1].isNot(tok::l_square) || After >= Body.size() ||
        isStep(Body[I - 1]) || Body[I - 1].is(tok::amp))
      return false;
    const bool IsLastOperand =
        (IsArithmetic(Body[I - 1]) ||
         (isAssignment(Body[I - 1]) && Body[I - 1].isNot(tok::equal))) &&
        Body[After].isOneOf(tok::semi, tok::r_paren);
    if (!IsLastOperand && !IsArithmetic(Body[After]))
      return false;
  }
  return true;
}

} // namespace gfx::openacc
