// Lower the loops that OpenMP directives govern.
//
// Each iteration of a parallel loop stands for a thread, so it has its own
// private variables. A loop that runs in order is a plain one, and to launch it
// there is a parallel loop of one iteration around it.
#include "passes/frontend/construct/Loops.h"
#include "passes/frontend/Pragmas.h"
#include "passes/frontend/ast/Uses.h"
#include "passes/frontend/construct/Clauses.h"
#include "passes/frontend/construct/Counting.h"
#include "passes/frontend/construct/Data.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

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

TokenList LoopWriter::takeStatement() {
  TokenList Tokens;
  StatementCopier Plain(PP, In, Tokens, [&] {
    StringRef Word = wordOf(In.peek());
    if (Word != "_Cilk_for" && Word != PragmaBegin)
      return Rewritten::Nothing;
    Tokens.push_back(In.take());
    if (Word == "_Cilk_for" && wordOf(In.peek()) == "_Simd")
      Tokens.push_back(In.take());
    if (Word == "_Cilk_for")
      Plain.copyGroup();
    while (Word == PragmaBegin && wordOf(Tokens.back()) != PragmaEnd &&
           In.peek().isNot(tok::eof))
      Tokens.push_back(In.take());
    return Rewritten::Fragment;
  });
  Plain.copyStatement();
  return Tokens;
}

TokenList LoopWriter::peekStatement() {
  TokenList Tokens = takeStatement();
  In.putBack(Tokens);
  return Tokens;
}

bool LoopWriter::unwrap(tok::TokenKind First) {
  if (In.peek().isNot(tok::l_brace) || In.peek(1).isNot(First))
    return In.peek().is(First);
  Token Brace = In.take();
  TokenList Inner = takeStatement();
  bool Alone = In.peek().is(tok::r_brace);
  if (Alone)
    In.take();
  else
    Inner.insert(Inner.begin(), Brace);
  In.putBack(Inner);
  return Alone;
}

std::optional<LoopHeader> LoopWriter::peekHeader(bool Quiet) {
  if (In.peek().isNot(tok::kw_for))
    return std::nullopt;
  TokenList Loop = peekStatement();
  TokenRange Header = TokenRange(Loop).drop_front();
  Header = Header.take_front(unitLength(Header));
  if (Header.size() > 2)
    Header = TokenRange(withCompoundStep(PP, Header))
                 .copy(PP.getPreprocessorAllocator());
  return parseLoopHeader(PP, Loop.front().getLocation(), Header,
                         Quiet ? LoopSyntax::Quiet : LoopSyntax::OpenMP);
}

void LoopWriter::writeBody(const Construct &C, ArrayRef<StringRef> Controls) {
  CodeBuilder Code(PP, Out, In.peek().getLocation());
  if (isClosing(In.peek()) || In.peek().is(tok::eof)) {
    fail(PP, In.peek().getLocation(),
         "expected a statement for the OpenMP directive above");
    return Code.write("{}");
  }
  TokenList Body = C.Privates.empty() ? TokenList() : peekStatement();
  std::string Closers = "}";
  Code.write("{");
  for (const Private &Own : C.Privates) {
    if (Own.Single || is_contained(Controls, wordOf(Own.Name)) ||
        (Own.Initialized && wordOf(Body.front()) != wordOf(Own.Name) &&
         !mayChange(Body, Own.Name)))
      continue;
    openPrivate(Code, Own.Name, Own.Initialized);
    Closers += "}";
  }
  Copier.copyStatement();
  Code.at(Out.back().getLocation()).write(Closers);
}

void LoopWriter::openOnce(CodeBuilder Code, const Construct &C,
                          const Options &How) {
  Code.bindNumber("offload", How.Offload).bindPosition().write(R"(
    for (unsigned long @k = @loop($offload, 1, $position); @k < 1; ++@k) {)");
  if (How.IsTarget)
    writeScalarRule(Code, C);
  Code.write("{");
}

/// Declares the private variables of a thread that runs several iterations,
/// and so keeps them from one to the next. Returns the braces that end them.
std::string LoopWriter::openThread(const CodeBuilder &Code, Construct &C,
                                   StringRef Control) {
  std::string Closers;
  for (Private &Own : C.Privates)
    if (!std::exchange(Own.Single, true) && wordOf(Own.Name) != Control) {
      openPrivate(Code, Own.Name, Own.Initialized);
      Closers += "}";
    }
  return Closers;
}

void LoopWriter::writeLevel(const Construct &Whole, const LoopHeader &Header,
                            const Options &How,
                            SmallVector<StringRef> Controls) {
  CodeBuilder Code(PP, Out, In.take().getLocation());
  Copier.capture([&] { Copier.copyGroup(); });
  Construct C = Whole;
  const bool IsFirst = Controls.empty();
  // The control variable of a simd loop is linear, so its last value is kept.
  if (Header.Declares || Header.Init.empty() ||
      (IsFirst && C.has("simd") && !How.IsTarget))
    Code.write("{");
  else
    openPrivate(Code, *Header.Variable, /*Initialized=*/false);
  auto Count = [&] { countLoop(Code, Header, C.Reductions); };
  if (How.IsTarget && How.Offload)
    writeFetching(Code, Count);
  else
    Count();

  Controls.push_back(wordOf(*Header.Variable));
  std::string Closers;
  if (How.InOrder == Always && How.Launches) {
    openOnce(Code, C, How);
    Closers = "} }";
  }
  if (How.InOrder == Always)
    Closers += openThread(Code, C, Controls.back());

  if (!How.Chunk.empty())
    Code.bind("chunk", How.Chunk).write(R"(
      const long @asking = (long)(($chunk) * 1);
      const unsigned long @chunk = @asking > 1 ? @asking : 1;
      const unsigned long @chunks = (@count + @chunk - 1) / @chunk;)");
  openLoop(Code, How.Offload, How.InOrder,
           How.Chunk.empty() ? "@count" : "@chunks");
  Code.bindText("ordered", How.InOrder);
  if (C.has("simd") && How.InOrder != Never)
    Code.write("if ($ordered) @simd();");
  if (IsFirst) {
    // Without 'simd', a loop that runs in order also adds in order.
    Code.write(C.has("simd") ? "{" : "if (!$ordered) {");
    writeVariables(Code, Header, C.Reductions);
    Code.write("}");
  }
  if (How.IsTarget && How.InOrder != Always)
    writeScalarRule(Code, C);
  if (!How.Chunk.empty()) {
    // No analysis can tell that a chunk has an iteration to set these.
    stepLinears(Code, C.Reductions, Controls.back());
    Closers += "}" + openThread(Code, C, Controls.back());
    Code.write(R"(
      const unsigned long @base = @k * @chunk;
      const unsigned long @stop =
          @base + @chunk < @count ? @base + @chunk : @count;
      for (unsigned long @k = @base; @k < @stop; ++@k) {)");
  }
  openBody(Code, Header, C.Reductions);

  std::optional<LoopHeader> Inner;
  if (Controls.size() < C.Collapse && unwrap(tok::kw_for))
    Inner = peekHeader(/*Quiet=*/true);
  if (Inner)
    writeLevel(C, *Inner, {.InOrder = How.InOrder}, Controls);
  else
    writeBody(C, Controls);
  closeLoop(Code.at(Out.back().getLocation()), Header, Closers);
  Code.write("}");
}

void LoopWriter::writeNest(const Construct &C, const LoopHeader &Header,
                           const Options &How) {
  writeLevel(C, Header, How, {});
}

void LoopWriter::writeOnce(const Construct &C, SourceLocation Loc,
                           const Options &How) {
  CodeBuilder Code(PP, Out, Loc);
  openOnce(Code, C, How);
  writeBody(C, {});
  Code.write("} }");
}

void LoopWriter::writeSimd(const Construct &C, const LoopHeader &Header) {
  CodeBuilder Code(PP, Out, In.peek().getLocation());
  StringRef Control = wordOf(*Header.Variable);
  startLinears(Code, C.Reductions, Control);
  Code.write("unsigned long @k = 0;");
  Copier.copyNext();
  Copier.copyGroup();
  Code.write("{ @simd();");
  writeVariables(Code, C.Reductions);
  stepLinears(Code, C.Reductions, Control);
  Code.write("++@k;");
  writeBody(C, Control);
  Code.write("}");
}

} // namespace gfx::openmp
