// Each iteration of a parallel loop stands for a thread, so it has its own
// private variables. A loop that runs in order is a plain one, and to launch it
// there is a parallel loop of one iteration around it.
#include "passes/frontend/construct/Loops.h"
#include "passes/common/Frontend.h"
#include "passes/frontend/construct/Counting.h"
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx {

bool keepsControl(const Construct &C, const LoopHeader &Header) {
  return !Header.Declares && C.Is != Role::Target &&
         (C.has(InVectors) || any_of(C.Privates, [&](const Private &Own) {
            return Own.IsLast && wordOf(Own.Name) == wordOf(*Header.Variable);
          }));
}

/// Writes \p Template for each lastprivate other than the control variable.
void LoopWriter::writeLastValues(CodeBuilder Code, StringRef Template) const {
  for (auto [Number, Own] : enumerate(C.Privates))
    if (Own.IsLast && !is_contained(Controls, wordOf(Own.Name)))
      Code.bindText("name", wordOf(Own.Name))
          .bindText("last", "@last" + Twine(Number))
          .write(Template);
}

void LoopWriter::writeBody() {
  CodeBuilder Code = codeAt(In.peek().getLocation());
  if (isClosing(In.peek()) || In.peek().is(tok::eof)) {
    if (C.Is != Role::Free)
      fail(PP, In.peek().getLocation(),
           "expected a statement for the OpenMP directive above");
    return Code.write("{}");
  }
  std::string Closers = "}";
  Code.write("{");
  for (const Private &Own : C.Privates) {
    // Outside a loop, one plain copy keeps the first values at little cost.
    PrivateUse Use = Found ? Found->useOf(Own.Name) : PrivateUse{true};
    bool IsNeeded = !Own.Initialized || !Own.Count.empty() || Use.NeedsCopy ||
                    (Controls.empty() && Use.IsPlain);
    if (Own.Single || is_contained(Controls, wordOf(Own.Name)) || !IsNeeded)
      continue;
    if (Own.Initialized && Own.Count.empty() && !File.FindRegion &&
        Code.isCXX())
      openPossibleCopy(Code, Own.Name);
    else
      openPrivate(Code, Own);
    Closers += "}";
  }
  const bool MaySkipEnd = any_of(C.Privates, std::mem_fn(&Private::IsLast)) &&
                          findWord(peekStatement(PP, In), "continue");
  if (MaySkipEnd)
    Code.write("do {");
  Copier.copyStatement();
  if (MaySkipEnd)
    Code.write("} while (0);");
  writeLastValues(Code, Code.isCXX() ? R"(
    if (@k == @count - 1) {
      struct @box { __typeof__($name) @value; };
      *(@box *)$last = *(@box *)__builtin_addressof($name);
    })"
                                     : R"(
    if (@k == @count - 1)
      __builtin_memcpy($last, &$name, sizeof($name));)");
  Code.at(Out.back().getLocation()).write(Closers);
}

void LoopWriter::openOnce(CodeBuilder Code) {
  openLoop(Code, C, Offload, Never, "1");
  if (C.Is == Role::Target)
    writeScalarRule(Code, C, /*ForEach=*/true);
  Code.write("{");
}

/// Declares the private variables of a thread that runs several iterations,
/// and so keeps them from one to the next. Returns the braces that end them.
std::string LoopWriter::openThread(const CodeBuilder &Code) {
  std::string Closers;
  for (Private &Own : C.Privates)
    if (!std::exchange(Own.Single, true) &&
        wordOf(Own.Name) != Controls.back()) {
      openPrivate(Code, Own.Name, Own.Initialized);
      Closers += "}";
    }
  return Closers;
}

void LoopWriter::writeLevel(const LoopHeader &Header) {
  CodeBuilder Code = codeAt(skipHeader(PP, In));
  const bool IsFirst = Controls.empty();
  const bool IsTarget = IsFirst && C.Is == Role::Target;
  const bool HasChunks = IsFirst && !How.Chunk.empty();
  // The control variable of a cilk_for or a simd loop keeps its last value.
  // Only a launch that has run may give it that.
  const bool Keeps = IsFirst && keepsControl(C, Header);
  const bool KeepsLater = Keeps && C.Second != Original::None;
  Code.bind("control", *Header.Variable);
  if (KeepsLater)
    Code.write("__typeof__($control) *const @outer = "
               "__builtin_addressof($control);");
  if (Header.Declares || Header.Init.empty() || C.Is == Role::Free ||
      (Keeps && !KeepsLater))
    Code.write("{");
  else
    openPrivate(Code, *Header.Variable, /*Initialized=*/false);
  auto Count = [&] { countLoop(Code, Header, C); };
  if (IsTarget && Offload)
    writeFetching(Code, Count);
  else
    Count();
  Controls.push_back(wordOf(*Header.Variable));
  writeLastValues(Code, "void *const $last = __builtin_addressof($name);");

  std::string Closers;
  if (How.InOrder == Always && IsFirst && C.Is != Role::Inner) {
    openOnce(Code);
    Closers = "} }";
  }
  if (How.InOrder == Always)
    Closers += openThread(Code);
  if (HasChunks)
    Code.bind("chunk", How.Chunk).write(R"(
      const long @asking = (long)(($chunk) * 1);
      const unsigned long @chunk = @asking > 1 ? @asking : 1;
      const unsigned long @chunks = (@count + @chunk - 1) / @chunk;)");
  openLoop(Code, C, IsFirst && Offload, How.InOrder,
           HasChunks ? "@chunks" : "@count");
  if (C.IsGroup)
    Code.write(askTeam(TeamOp::BeginGroup) + ";");
  Code.bindText("ordered", How.InOrder);
  if (C.has(InVectors) && How.InOrder != Never)
    Code.write("if ($ordered) @simd();");
  if (IsFirst) {
    // Without 'simd', a loop that runs in order also adds in order.
    Code.write(C.has(InVectors) || How.InOrder == Never ? "{"
                                                        : "if (!$ordered) {");
    writeVariables(Code, C, Controls.back());
    Code.write("}");
  }
  if (IsTarget && How.InOrder != Always)
    writeScalarRule(Code, C, C.OwnsScalars);
  if (C.FindsTemporaries)
    Code.bindNumber("owns", OwnTemporariesOp)
        .write("@variable($owns, 0, 0, 0, 0, 0);");
  if (HasChunks) {
    // No analysis can tell that a chunk has an iteration to set these.
    stepLinears(Code, C, Controls.back());
    Closers += "}" + openThread(Code);
    Code.write(R"(
      const unsigned long @base = @k * @chunk;
      const unsigned long @stop =
          @base + @chunk < @count ? @base + @chunk : @count;
      for (@directed @k = @base; @k < @stop; ++@k) {)");
  }
  openBody(Code, Header, C);

  std::optional<LoopHeader> Inner;
  if (Controls.size() < C.Collapse && unwrap(PP, In, tok::kw_for))
    Inner = peekHeader(PP, In, /*Quiet=*/true);
  if (Inner)
    writeLevel(*Inner);
  else
    writeBody();
  closeLoop(Code.at(Out.back().getLocation()), Header, Closers);
  Code.write(KeepsLater ? "if (!@original) *@outer = $control; }" : "}");
}

/// The loop stays a serial one, as it is written.
void LoopWriter::writeSimd(const LoopHeader *Header) {
  CodeBuilder Code = codeAt(In.peek().getLocation());
  StringRef Control =
      Controls.emplace_back(Header ? wordOf(*Header->Variable) : "");
  startLinears(Code, C, Control);
  if (!C.Linears.empty())
    Code.write("unsigned long @k = 0;");
  Copier.copyNext();
  Copier.copyGroup();
  Code.write("{ @simd();");
  writeVariables(Code, C, /*Control=*/"");
  stepLinears(Code, C, Control);
  if (!C.Linears.empty())
    Code.write("++@k;");
  writeBody();
  Code.write("}");
}

void LoopWriter::write(const LoopHeader *Header) {
  if (C.Levels == InVectors && C.Is != Role::Target)
    return writeSimd(Header);
  if (Header)
    return writeLevel(*Header);
  if (C.Is == Role::Inner)
    return writeBody();
  openOnce(codeAt(C.Loc));
  writeBody();
  codeAt(C.Loc).write("} }");
}

} // namespace gfx
