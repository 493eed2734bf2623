// Takes tokens without rewriting them, and puts them back.
#include "passes/frontend/reader/Lookahead.h"
#include "passes/frontend/reader/Statements.h"
#include "passes/frontend/tokens/CodeBuilder.h"

using namespace clang;
using namespace llvm;

namespace gfx {

/// Turns the steps i = i + s, i = s + i and i = i - s into += and -=.
static TokenList withCompoundStep(Preprocessor &PP, TokenRange Header) {
  SmallVector<TokenRange> Parts =
      split(Header.drop_front().drop_back(), tok::semi);
  TokenRange Step = Parts.back();
  if (Step.size() < 5 || Step[1].isNot(tok::equal))
    return Header.vec();
  StringRef Name = wordOf(Step[0]);
  TokenRange Amount = Step.drop_front(4);
  bool Subtracts = Step[3].is(tok::minus);
  if (wordOf(Step[2]) != Name || !Step[3].isOneOf(tok::plus, tok::minus)) {
    if (wordOf(Step.back()) != Name || Step.drop_back().back().isNot(tok::plus))
      return Header.vec();
    Amount = Step.drop_front(2).drop_back(2);
    Subtracts = false;
  }
  // In i - a + b, the minus belongs to the first term alone.
  bool IsSum = split(Amount, tok::plus).size() > 1 ||
               split(Amount, tok::minus).size() > 1;
  TokenList Result(Header.begin(), Step.begin() + 1);
  CodeBuilder(PP, Result, Step[1].getLocation())
      .bind("amount", Amount)
      .write(!Subtracts ? "+= $amount)"
             : IsSum    ? "+= 0L - $amount)"
                        : "-= $amount)");
  return Result;
}

Rewritten copyPrefix(TokenStream &In, StatementCopier &Copier, TokenList &Out) {
  StringRef Word = wordOf(In.peek());
  if (Word != "_Cilk_for" && Word != PragmaBegin)
    return Rewritten::Nothing;
  Out.push_back(In.take());
  while (Word == "_Cilk_for" &&
         is_contained({"_Simd", "_Thread_group"}, wordOf(In.peek())))
    Out.push_back(In.take());
  if (Word == "_Cilk_for")
    Copier.copyGroup();
  while (Word == PragmaBegin && wordOf(Out.back()) != PragmaEnd &&
         In.peek().isNot(tok::eof))
    Out.push_back(In.take());
  return Rewritten::Fragment;
}

TokenList takeStatement(Preprocessor &PP, TokenStream &In) {
  TokenList Tokens;
  StatementCopier Plain(PP, In, Tokens,
                        [&] { return copyPrefix(In, Plain, Tokens); });
  Plain.copyStatement();
  return Tokens;
}

TokenList peekStatement(Preprocessor &PP, TokenStream &In) {
  TokenList Tokens = takeStatement(PP, In);
  In.putBack(Tokens);
  return Tokens;
}

bool unwrap(Preprocessor &PP, TokenStream &In, tok::TokenKind First) {
  if (In.peek().isNot(tok::l_brace) || In.peek(1).isNot(First))
    return In.peek().is(First);
  Token Brace = In.take();
  TokenList Inner = takeStatement(PP, In);
  bool Alone = In.peek().is(tok::r_brace);
  if (Alone)
    In.take();
  else
    Inner.insert(Inner.begin(), Brace);
  In.putBack(Inner);
  return Alone;
}

std::optional<LoopHeader> peekHeader(Preprocessor &PP, TokenStream &In,
                                     bool Quiet) {
  if (In.peek().isNot(tok::kw_for))
    return std::nullopt;
  TokenList Loop = peekStatement(PP, In);
  TokenRange Header = TokenRange(Loop).drop_front();
  Header = Header.take_front(unitLength(Header));
  if (Header.size() > 2)
    Header = TokenRange(withCompoundStep(PP, Header))
                 .copy(PP.getPreprocessorAllocator());
  return parseLoopHeader(PP, Loop.front().getLocation(), Header,
                         Quiet ? LoopSyntax::Quiet : LoopSyntax::OpenMP);
}

SourceLocation skipHeader(Preprocessor &PP, TokenStream &In) {
  SourceLocation Loc = In.take().getLocation();
  TokenList Skipped;
  StatementCopier(PP, In, Skipped, [] {
    return Rewritten::Nothing;
  }).copyGroup();
  return Loc;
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

} // namespace gfx
