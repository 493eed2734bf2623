// Blocks and reductions inside a segment are lowered first. Any section that is
// left then makes the segment an array statement, or is misplaced.
#include "passes/frontend/sections/Notation.h"
#include "passes/frontend/sections/Casts.h"
#include "passes/frontend/sections/Elements.h"
#include "passes/frontend/sections/Reductions.h"
#include "passes/frontend/sections/Syntax.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned MaxNesting = 256;

class Lowering {
public:
  Lowering(Preprocessor &PP, SegmentReader &In, TokenList &Out,
           unsigned Nesting)
      : PP(PP), In(In), Out(Out), Nesting(Nesting) {}

  void lowerSegment();

private:
  const Token *findVarying(TokenRange Tokens) const {
    return gfx::findVarying(PP.getLangOpts(), Tokens);
  }
  bool isTooDeep(SourceLocation Loc);
  void lowerBlock(TokenRange Block, TokenList &Result);
  TokenList lowerInner(TokenRange Tokens, const Governing &Above = {});
  bool offloadsReduction(const Segment &Next, const Governing &Above);
  void refuse(TokenRange Tokens);

  void lowerStatement(TokenRange Expression, const Governing &Above);
  void lowerIf(TokenRange Header, const Governing &Above);
  unsigned writeIf(Nest &Loops, TokenList &Body, TokenRange Header,
                   const Context &Where);
  unsigned writeBranch(Nest &Loops, TokenList &Body, const Context &Where);
  void writeNest(Nest &Loops, TokenRange Body, const Governing &Above);

  Preprocessor &PP;
  SegmentReader &In;
  TokenList &Out;
  unsigned Nesting;
};

bool Lowering::isTooDeep(SourceLocation Loc) {
  if (Nesting <= MaxNesting)
    return false;
  failFatally(PP, Loc,
              "array notation is nested more than " + Twine(MaxNesting) +
                  " deep");
  return true;
}

void Lowering::lowerBlock(TokenRange Block, TokenList &Result) {
  SegmentReader Reader([&] {
    Token Tok;
    Tok.startToken();
    Tok.setKind(tok::eof);
    if (!Block.empty()) {
      Tok = Block.front();
      Block = Block.drop_front();
    }
    return Tok;
  });
  while (Reader.peek().isNot(tok::eof))
    Lowering(PP, Reader, Result, Nesting).lowerSegment();
}

/// Lowers blocks and reductions. The outermost reduction takes \p Above.
TokenList Lowering::lowerInner(TokenRange Tokens, const Governing &Above) {
  SaveAndRestore Nested(Nesting, Nesting + 1);
  if (!mayHoldNotation(Tokens) || isTooDeep(Tokens.front().getLocation()))
    return Tokens.vec();
  TokenList Result;
  for (size_t I = 0; I < Tokens.size();) {
    const Token &Tok = Tokens[I];
    if (Tok.is(tok::l_brace) && isBlock(unitAt(Tokens, I))) {
      TokenRange Block = unitAt(Tokens, I);
      lowerBlock(Block, Result);
      I += Block.size();
    } else if (isReduction(Tok) && I + 1 < Tokens.size() &&
               Tokens[I + 1].is(tok::l_paren)) {
      TokenRange Call = unitAt(Tokens, I + 1);
      if (!checkSize(PP, Call, "this reduction"))
        return {Tok};
      writeReduction(PP, Tok, lowerInner(inside(Call)), Above, Result);
      I += 1 + Call.size();
    } else {
      Result.push_back(Tokens[I++]);
    }
  }
  return Result;
}

/// Whether the pragmas govern a scalar statement around a reduction.
bool Lowering::offloadsReduction(const Segment &Next, const Governing &Above) {
  if (!Above.Offload || Next.Kind != SegmentKind::Simple)
    return false;
  TokenList Outside;
  unsigned Reductions = 0;
  TokenRange Tokens = Next.Tokens;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    Outside.push_back(Tokens[I]);
    if (Tokens[I].is(tok::l_brace) && isBlock(unitAt(Tokens, I))) {
      I += unitAt(Tokens, I).size() - 1;
    } else if (isReduction(Tokens[I])) {
      ++Reductions;
      I += unitAt(Tokens, I + 1).size();
    }
  }
  if (Reductions == 0 || findVarying(Outside))
    return false;
  if (Reductions > 1)
    fail(PP, Tokens.front().getLocation(),
         "'#pragma offload' governs one reduction; give each its own "
         "statement");
  TokenRange Pragmas = Above.Pragmas;
  for (size_t I = 0; I + 1 < Pragmas.size(); I += unitAt(Pragmas, I).size())
    if (wordOf(Pragmas[I]) == "signal")
      fail(PP, Pragmas[I].getLocation(),
           "'signal' cannot apply to a reduction, whose value is needed at "
           "once");
  return true;
}

/// Reports a misplaced section, and leaves tokens that draw no second error.
void Lowering::refuse(TokenRange Tokens) {
  const Token &First = *findVarying(Tokens);
  fail(PP, First.getLocation(),
       Twine(First.is(tok::l_square) ? "an array section"
                                     : "'__sec_implicit_index'") +
           " can stand only in an expression statement, the condition of an "
           "'if', or a '__sec_reduce_' function");
  while (const Token *Found = findVarying(Tokens)) {
    size_t At = Found - Tokens.begin();
    bool IsSection = Found->is(tok::l_square);
    append_range(Out, Tokens.take_front(At));
    CodeBuilder(PP, Out, Found->getLocation()).write(IsSection ? "[0]" : "0");
    At += !IsSection;
    Tokens = Tokens.drop_front(At + unitAt(Tokens, At).size());
  }
  append_range(Out, Tokens);
}

void Lowering::writeNest(Nest &Loops, TokenRange Body, const Governing &Above) {
  CodeBuilder Code = Loops.code(Out);
  if (!Loops.finish())
    return Code.write("{}");
  Code.write("{");
  Loops.writeSetup(Out);
  Code.write("{");
  Loops.writeLoops(Out, Above);
  Code.bind("body", Body).write("{ $body } } }");
}

/// Each operand of a comma is a statement, with lengths of its own.
void Lowering::lowerStatement(TokenRange Expression, const Governing &Above) {
  SmallVector<TokenRange> Parts = splitAtOperator(Expression, tok::comma);
  CodeBuilder Code(PP, Out, Expression.front().getLocation());
  if (Parts.size() > 1 && Above.Offload)
    fail(PP, Parts[0].end()->getLocation(),
         "'#pragma offload' governs only one array statement");
  Code.write("{");
  for (TokenRange Part : Parts) {
    if (!findVarying(Part)) {
      Code.bind("part", Part).write("(void)($part);");
      continue;
    }
    Nest Loops(PP, Part.front().getLocation());
    TokenList Body;
    ElementWriter(Loops, Body).write(Part);
    Loops.code(Body).write(";");
    writeNest(Loops, Body, Above);
  }
  Code.write("}");
}

/// Reads one statement under the 'if' of a section, and returns its rank.
unsigned Lowering::writeBranch(Nest &Loops, TokenList &Body,
                               const Context &Where) {
  SaveAndRestore Nested(Nesting, Nesting + 1);
  SourceLocation Loc = In.peek().getLocation();
  if (In.peek().isOneOf(tok::r_brace, tok::eof)) {
    Loops.fail(Loops.Loc, "this 'if' lacks a statement");
    return 0;
  }
  while (In.peek().is(tok::annot_pragma_loop_hint))
    In.next();
  Segment Next = In.next();
  if (Next.Tokens.empty() || isTooDeep(Loc) ||
      !checkSize(PP, Next.Tokens, "this array statement"))
    return 0;
  TokenList Tokens = lowerInner(Next.Tokens);
  ElementWriter Writer(Loops, Body);
  if (Next.Kind == SegmentKind::Header && Next.startsWith(tok::kw_if))
    return writeIf(Loops, Body, Tokens, Where);

  unsigned Rank = 0;
  if (Tokens.back().is(tok::l_brace)) {
    append_range(Body, Tokens);
    while (!In.peek().isOneOf(tok::r_brace, tok::eof)) {
      SourceLocation At = In.peek().getLocation();
      Rank = Writer.commonRank(Rank, writeBranch(Loops, Body, Where), At);
    }
    append_range(Body, In.next().Tokens);
  } else if (Next.Kind != SegmentKind::Simple || isDeclarationOrJump(Tokens) ||
             Tokens.back().isNot(tok::semi)) {
    Loops.fail(Loc, "the 'if' of an array section can govern only expression "
                    "statements and other 'if's");
    if (Next.Kind == SegmentKind::Header)
      writeBranch(Loops, Body, Where);
  } else if (findVarying(Tokens)) {
    Rank = Writer.write(TokenRange(Tokens).drop_back(), Where);
    Body.push_back(Tokens.back());
  } else {
    Loops.Ordered = true;
    append_range(Body, Tokens);
  }
  return Rank;
}

unsigned Lowering::writeIf(Nest &Loops, TokenList &Body, TokenRange Header,
                           const Context &Where) {
  SourceLocation Loc = Header.front().getLocation();
  TokenRange Condition = inside(Header.drop_front());
  if (Condition.empty() || Header[1].isNot(tok::l_paren) ||
      split(Condition, tok::semi).size() > 1) {
    Loops.fail(Loc, "with array sections, an 'if' takes a plain condition");
    Condition = {};
  }
  ElementWriter Writer(Loops, Body);
  Context IfTrue, IfFalse;
  append_range(Body, Header.take_front(2));
  unsigned Rank = Writer.writeCondition(Condition, Where, IfTrue, IfFalse);
  Body.push_back(Header.back());
  Loc = In.peek().getLocation();
  Rank = Writer.commonRank(Rank, writeBranch(Loops, Body, IfTrue), Loc);
  if (In.peek().isNot(tok::kw_else))
    return Rank;
  append_range(Body, In.next().Tokens);
  Loc = In.peek().getLocation();
  return Writer.commonRank(Rank, writeBranch(Loops, Body, IfFalse), Loc);
}

void Lowering::lowerIf(TokenRange Header, const Governing &Above) {
  Nest Loops(PP, Header.front().getLocation());
  TokenList Body;
  writeIf(Loops, Body, Header, {});
  writeNest(Loops, Body, Above);
}

void Lowering::lowerSegment() {
  Governing Above;
  Segment Next = In.next();
  for (; Next.Kind == SegmentKind::Prefix; Next = In.next()) {
    Above.Offload |=
        Next.Tokens.size() > 1 && wordOf(Next.Tokens[1]) == "offload";
    append_range(Above.Pragmas, Next.Tokens);
  }
  convertRowCasts(PP, Next.Tokens);
  if (Next.Kind == SegmentKind::Plain || !mayHoldNotation(Next.Tokens)) {
    append_range(Out, Above.Pragmas);
    return append_range(Out, Next.Tokens);
  }
  // A hint is for a loop that the user has written.
  if (Next.Kind != SegmentKind::Header || Next.startsWith(tok::kw_if))
    erase_if(Above.Pragmas, [](const Token &Tok) {
      return Tok.is(tok::annot_pragma_loop_hint);
    });
  if (offloadsReduction(Next, Above))
    return append_range(Out, lowerInner(Next.Tokens, Above));

  TokenList Tokens = lowerInner(Next.Tokens);
  if (!findVarying(Tokens)) {
    append_range(Out, Above.Pragmas);
    append_range(Out, Tokens);
  } else if (!checkSize(PP, Next.Tokens, "this array statement")) {
    return;
  } else if (Next.startsWith(tok::kw_if)) {
    lowerIf(Tokens, Above);
  } else if (Tokens.back().is(tok::semi) && !isDeclarationOrJump(Tokens)) {
    lowerStatement(TokenRange(Tokens).drop_back(), Above);
  } else {
    refuse(Tokens);
  }
}

} // namespace

void lowerNotation(Preprocessor &PP, SegmentReader &In, TokenList &Out) {
  Lowering(PP, In, Out, 0).lowerSegment();
}

} // namespace gfx
