// The loops are written in the dialect, as '#pragma simd' and cilk_for, which
// the rewriter goes on to lower as it does the user's own.
#include "passes/frontend/sections/Nest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfx {

/// Each new length is compared with at most this many earlier ones.
constexpr size_t MaxComparedLengths = 8;

std::string Nest::indexName(unsigned Dimension) {
  return "@index" + std::to_string(Dimension);
}

std::string Nest::newName(TokenRange Value) {
  constexpr size_t MaxSpelledTokens = 24;
  std::string Text = Value.size() > MaxSpelledTokens ? "" : spell(PP, Value);
  if (StringRef(Text).contains("__gfx_"))
    Text.clear();
  return "@once" + std::to_string(Names++) + "_" + toHex(Text) + "_";
}

void Nest::refuseIfFalse(CodeBuilder Code, StringRef Condition,
                         StringRef Message, SourceLocation At) {
  Code.write("_Static_assert(");
  size_t Start = Setup.size();
  Code.write(("__builtin_constant_p(" + Condition + ") ? " + Condition + " : 1")
                 .str());
  Setup[Start].setLocation(At);
  Code.bindText("message", quote(Message)).write(", $message);");
}

void Nest::addLength(unsigned Dimension, const std::string &Name,
                     TokenRange Written, SourceLocation At) {
  if (Dimension >= Lengths.size())
    Lengths.resize(Dimension + 1);
  Length &Known = Lengths[Dimension];
  if (Known.Name.empty())
    Known.Name = Name;
  if (Written.empty())
    return;
  for (const TokenList &Other : Known.Written)
    refuseIfFalse(setup(At).bind("this", Written).bind("other", Other),
                  "(long)($other) == (long)($this)",
                  "these array sections differ in length", At);
  if (Known.Written.size() < MaxComparedLengths)
    Known.Written.push_back(Written.vec());
}

void Nest::addImplicitIndex(unsigned Dimension, SourceLocation At) {
  ImplicitIndices.emplace_back(Dimension, At);
}

void Nest::fail(SourceLocation At, const Twine &Message) {
  if (!std::exchange(Failed, true))
    gfx::fail(PP, At, Message);
}

bool Nest::finish() {
  for (auto [Dimension, At] : ImplicitIndices)
    if (Dimension >= rank())
      fail(At, "'__sec_implicit_index(" + Twine(Dimension) +
                   ")' needs array sections of rank " + Twine(Dimension + 1) +
                   " or more around it");
  return !Failed;
}

void Nest::writeSetup(TokenList &Out) const {
  for (unsigned Dimension = 0; Dimension < rank(); ++Dimension)
    code(Out)
        .bindText("index", indexName(Dimension))
        .write("const long $index = 0; (void)$index;");
  append_range(Out, Setup);
}

void Nest::writeLoops(TokenList &Out, const Governing &Above,
                      StringRef Clauses) const {
  CodeBuilder Code = code(Out);
  Code.bindText("clauses", Clauses);
  append_range(Out, Above.Pragmas);
  for (auto [Dimension, Known] : enumerate(Lengths)) {
    bool Innermost = Dimension + 1 == rank();
    if (Above.Offload ? !Clauses.empty() : Innermost && !Ordered)
      Code.write("@pragma simd $clauses @pragma_end");
    Code.write(Above.Offload ? "_Cilk_for" : "for");
    Out.back().setLocation(Loc);
    Code.bindText("index", indexName(Dimension))
        .bindText("length", Known.Name)
        .write("(long $index = 0; $index < $length; ++$index)");
  }
}

} // namespace gfx
