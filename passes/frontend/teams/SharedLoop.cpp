// OpenMP lets a header be evaluated any number of times, and an inner one is.
#include "passes/frontend/teams/SharedLoop.h"
#include "passes/frontend/construct/Order.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/reader/Lookahead.h"
#include "passes/frontend/teams/Threads.h"

using namespace llvm;

namespace gfx {

static bool dependsOn(const LoopHeader &Inner, const LoopHeader &Outer) {
  return Outer.isOverRange() || Inner.isOverRange() ||
         any_of(ArrayRef({Inner.Init, Inner.Limit, Inner.Step}),
                [&](TokenRange Part) {
                  return findWord(Part, wordOf(*Outer.Variable));
                });
}

SharedLoop::SharedLoop(const Context &Shared, const Construct &C,
                       const LoopHeader &First)
    : Context(Shared), C(C) {
  for (std::optional<LoopHeader> Next = First; Next;) {
    if (Joined == Headers.size() &&
        none_of(Headers, [&](auto &Outer) { return dependsOn(*Next, Outer); }))
      ++Joined;
    Headers.push_back(*Next);
    Places.push_back(skipHeader(PP, In));
    Next.reset();
    if (Headers.size() < C.Collapse && unwrap(PP, In, tok::kw_for))
      Next = peekHeader(PP, In, /*Quiet=*/true);
  }
}

SmallVector<Private> SharedLoop::outerControls() const {
  SmallVector<Private> Found;
  for (const LoopHeader &Header : Headers)
    if (!Header.Declares)
      Found.push_back({*Header.Variable, Header.Init.empty(), false, false,
                       /*IsLast=*/C.has(InVectors)});
  return Found;
}

/// Declares the count of one level, and multiplies @total by it.
void SharedLoop::countLevel(CodeBuilder Code, size_t Level) const {
  const LoopHeader &Header = Headers[Level];
  Code.bindText("trips", "@trips" + Twine(Level))
      .write("unsigned long $trips;");
  if (Header.Declares)
    Code.write("{");
  else
    openPrivate(Code, *Header.Variable, Header.Init.empty());
  countLoop(Code, Header, C);
  Code.write("$trips = @count; } } @total *= $trips;");
}

void SharedLoop::count(CodeBuilder Code) const {
  Code.write("unsigned long @total = 1;");
  for (size_t Level = 0; Level < Joined; ++Level)
    countLevel(Code.at(Places[Level]), Level);
}

/// Opens loops, of which the innermost counts with @k. Returns the braces that
/// end the others.
std::string SharedLoop::openSchedule(CodeBuilder Code) const {
  auto IsGiven = [](const Schedule &S) {
    return S.InBlocks || !S.Chunk.empty();
  };
  // Where inner loops may be empty, only a run finds the last iteration.
  if (C.IsOrdered || (Joined < Headers.size() &&
                      any_of(C.Privates, std::mem_fn(&Private::IsLast)))) {
    Code.write(
        "for (@directed @k = @group || @me ? @total : 0; @k < @total; ++@k) {");
    return "";
  }
  if (!IsGiven(C.ForTeams) && !IsGiven(C.ForThreads)) {
    Code.write(R"(
      for (@directed @k = @group * @size + @me; @k < @total;
           @k += @groups * @size) {)");
    return "";
  }
  Code.bind("share", C.ForTeams.Chunk, "(@total + @groups - 1) / @groups")
      .bind("chunk", C.ForThreads.Chunk,
            C.ForThreads.InBlocks ? "(@upto - @part + @size - 1) / @size" : "1")
      .write(R"(
    const long @share = (long)(($share) * 1);
    const unsigned long @some = @share > 1 ? @share : 1;
    for (unsigned long @part = @group * @some; @part < @total;
         @part += @groups * @some) {
      const unsigned long @upto = @total - @part < @some ? @total : @part + @some;
      const long @asking = (long)(($chunk) * 1);
      const unsigned long @chunk = @asking > 1 ? @asking : 1;
      for (unsigned long @base = @part + @me * @chunk; @base < @upto;
           @base += @size * @chunk) {
        const unsigned long @stop = @upto - @base < @chunk ? @upto : @base + @chunk;
        for (@directed @k = @base; @k < @stop; ++@k) {)");
  return "} }";
}

void SharedLoop::writeLevel(size_t Level,
                            function_ref<void()> WriteBody) const {
  if (Level == Headers.size()) {
    if (Level > 1)
      codeAt(Places.back()).write(Once);
    return WriteBody();
  }
  CodeBuilder Code = codeAt(Places[Level]);
  const LoopHeader &Header = Headers[Level];
  countLoop(Code, Header, C);
  std::string Closers;
  if (Level == 0) {
    Code.write("unsigned long @total = @count;");
    for (size_t Inner = 1; Inner < Joined; ++Inner)
      countLevel(Code, Inner);
    Closers = openSchedule(Code) + "}";
    Code.write("@final = @k + 1 == @total; const unsigned long @digits = @k;");
  }
  if (Level < Joined) {
    std::string Digit = "@digits";
    for (size_t Inner = Joined - 1; Inner > Level; --Inner)
      Digit += " / @trips" + std::to_string(Inner);
    Code.bindText("digit", Level ? Digit + " % @trips" + Twine(Level) : Digit)
        .write("{ const unsigned long @k = $digit;");
  } else {
    openLoop(Code, C, /*Offload=*/false, Always);
  }
  openBody(Code, Header, C);
  writeLevel(Level + 1, WriteBody);
  closeLoop(Code.at(Out.back().getLocation()), Header, Closers);
}

void SharedLoop::write(function_ref<void()> WriteBody) const {
  writeLevel(0, WriteBody);
}

} // namespace gfx
