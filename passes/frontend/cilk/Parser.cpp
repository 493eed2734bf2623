// Gathers the pragmas that govern a loop into one construct, and has it
// lowered.
#include "passes/frontend/cilk/Parser.h"
#include "passes/frontend/cilk/Attributes.h"
#include "passes/frontend/cilk/Clauses.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx::cilk {

bool Parser::atPragma(StringRef Name) {
  return next() == Trigger::Pragma && wordOf(In.peek(1)) == Name;
}

bool Parser::atStandalonePragma() {
  return atPragma("offload_transfer") || atPragma("offload_wait") ||
         atPragma("offload_attribute") || atPragma(OpenACCPragma);
}

TokenList Parser::takePragma() {
  TokenList Pragma;
  In.take();
  do
    Pragma.push_back(In.take());
  while (In.peek().isNot(tok::eof) && wordOf(In.peek()) != PragmaEnd);
  In.take();
  if (!checkSize(PP, Pragma, "this pragma"))
    Pragma.resize(1);
  return Pragma;
}

TokenList Parser::takeParentheses() {
  if (In.peek().isNot(tok::l_paren))
    return {};
  return Copier.capture([&] { Copier.copyGroup(); });
}

void Parser::rewriteAttribute() {
  TokenList Tokens = {In.take()};
  append_range(Tokens, takeParentheses());
  writeAttribute(codeAt(Tokens.front().getLocation()), Tokens, Out);
}

void Parser::rewriteNotYet() {
  Token Word = In.take();
  fail(PP, Word.getLocation(), "'" + wordOf(Word) + "' is not supported yet");
  Out.push_back(Word);
}

/// A variable of an iteration is the group's, and an inner loop has finished
/// when the next statement starts. So these words only need their places
/// checked.
void Parser::rewriteGroupWord() {
  const Token Word = In.take();
  const StringRef Text = wordOf(Word);
  if (Text == "_Thread_group")
    fail(PP, Word.getLocation(),
         "'_Thread_group' belongs directly after 'cilk_for'");
  else if (Innermost == Loop::Plain)
    fail(PP, Word.getLocation(),
         "'" + Text +
             "' belongs in a '_Thread_group' loop, between its inner loops");
  else if (In.peek().is(tok::kw_static) ||
           (!Out.empty() && Out.back().is(tok::kw_static)))
    fail(PP, Word.getLocation(), "'" + Text + "' cannot be static");
  if (Text != "_gfx_gpgpu_thread_barrier")
    return;
  takeParentheses();
  codeAt(Word.getLocation()).write("(void)0");
}

Rewritten Parser::rewriteStandalonePragma() {
  TokenList Tokens = takePragma();
  StringRef Name = wordOf(Tokens.front());
  if (Name == "offload_attribute") {
    File.Ranges.addPragma(Tokens);
    return Rewritten::Fragment;
  }
  Construct C;
  auto Kind =
      Name == "offload_wait" ? OffloadKind::Wait : OffloadKind::Transfer;
  if (!parseOffload(PP, Tokens, Kind, C))
    return Rewritten::Fragment;
  Lower.lowerTransfer(C);
  return Rewritten::Statement;
}

void Parser::addPragma(LoopPrefix &Prefix) {
  constexpr size_t MaxPragmas = 256;
  if (Prefix.Pragmas.size() == MaxPragmas) {
    failFatally(PP, In.peek().getLocation(),
                "a loop takes at most " + Twine(MaxPragmas) + " pragmas");
    return In.abandon();
  }
  TokenRange Pragma = Prefix.Pragmas.emplace_back(takePragma());
  StringRef Name = wordOf(Pragma.front());
  SourceLocation Loc = Pragma.front().getLocation();
  Construct More = Prefix.Clauses;
  bool IsSound = false;
  if (Name == "simd")
    IsSound = parseSimd(PP, Pragma, More);
  else if (Name == "cilk")
    IsSound = parseGrainsize(PP, Pragma, More.Grainsize);
  else if (Name == "offload" && More.Offloads)
    fail(PP, Loc, "a loop takes only one '#pragma offload'");
  else if (Name == "offload")
    IsSound = parseOffload(PP, Pragma, OffloadKind::Loop, More);
  if (IsSound)
    Prefix.Clauses = std::move(More);
  if (IsSound && Name == "simd")
    Prefix.SimdLoc = Loc;
}

void Parser::readPrefix(LoopPrefix &Prefix) {
  while (true) {
    Trigger Next = next();
    if (Next == Trigger::LoopHint)
      Prefix.Hints.push_back(In.take());
    else if (Next == Trigger::Simd)
      Prefix.SimdLoc = In.take().getLocation();
    else if (Next == Trigger::Pragma && !atStandalonePragma())
      addPragma(Prefix);
    else if (Next == Trigger::NotYet)
      rewriteNotYet();
    else
      return;
  }
}

/// For a prefix that no cilk_for follows.
void Parser::checkPrefixFits(const LoopPrefix &Prefix) {
  if (Prefix.Clauses.Offloads)
    fail(PP, Prefix.Clauses.Loc,
         "'#pragma offload' must be followed by a cilk_for or an array "
         "statement");
  else if (!Prefix.Clauses.Grainsize.empty())
    fail(PP, Prefix.Clauses.Grainsize.front().getLocation(),
         "'#pragma cilk grainsize' must be followed by a cilk_for");
  else if (Prefix.SimdLoc.isValid() && In.peek().isNot(tok::kw_for))
    fail(PP, Prefix.SimdLoc, "'simd' must be followed by a for or a cilk_for");
}

void Parser::rewriteCilkFor(Construct C) {
  Token Keyword = In.take();
  SourceLocation Loc = Keyword.getLocation();
  while (next() == Trigger::Simd || wordOf(In.peek()) == "_Thread_group")
    C.IsGroup |= wordOf(In.take()) == "_Thread_group";
  TokenList Tokens = takeParentheses();
  std::optional<LoopHeader> Header = parseLoopHeader(PP, Loc, Tokens);
  if (!Header) {
    Copier.capture([&] { Copier.copyStatement(); });
    return codeAt(Loc).write("{}");
  }
  if (isClosing(In.peek()) || In.peek().is(tok::eof))
    fail(PP, Loc, "this cilk_for has no body");
  In.putBack(Tokens);
  In.putBack(Keyword);

  if (!C.Offloads) {
    C.Loc = Loc;
    C.Offloads = File.OffloadAll && !Lower.isInLoop() &&
                 !PP.getSourceManager().isInSystemHeader(Loc);
    C.Flags = GFX_CLAUSE_HOST_LOOP | GFX_CLAUSE_OPTIONAL;
  }
  SaveAndRestore Inside(Innermost, C.IsGroup ? Loop::Group : Loop::Plain);
  Lower.lower(C, &*Header);
}

Rewritten Parser::rewriteLoop(LoopPrefix &Prefix) {
  // The hints are dropped here, since the loop is rebuilt for each device.
  if (next() == Trigger::CilkFor) {
    rewriteCilkFor(Prefix.Clauses);
    return Rewritten::Statement;
  }
  checkPrefixFits(Prefix);
  append_range(Out, Prefix.Hints);
  if (Prefix.SimdLoc.isInvalid() || In.peek().isNot(tok::kw_for))
    return Rewritten::Fragment;
  // Such a loop steps its linear variables itself.
  Prefix.Clauses.Linears.clear();
  Prefix.Clauses.Levels = InVectors;
  Lower.lower(Prefix.Clauses, nullptr);
  return Rewritten::Statement;
}

} // namespace gfx::cilk
