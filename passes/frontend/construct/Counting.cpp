//   cilk_for (T i = a; i < b; i += s) body
//
// becomes, in outline,
//
//   T first = a;
//   unsigned long count = first < b ? (b - first - 1) / s + 1 : 0;
//   for (unsigned long k = __gfx_loop(...); k < count; ++k) {
//     T i = first + k * s;
//     body
//   }
//
// The arithmetic is unsigned, so nothing overflows. A pointer or an iterator
// takes part as an integer that runs from 0 to b - first.
#include "passes/frontend/construct/Counting.h"
#include "passes/frontend/construct/Variables.h"

namespace gfx {

/// Declares $result as one end of the @range, which \p Word names. Overloads
/// choose among a member, a function and the bounds of an array.
static void writeEndOfRange(CodeBuilder Code, llvm::StringRef Word) {
  for (llvm::StringRef Name : {"member", "free", "array", "ways"})
    Code.bindText(Name, "@" + Name + "_" + Word);
  Code.bindText("word", Word)
      .bindText("offset", Word == "end" ? "sizeof(@r) / sizeof(*@r)" : "0")
      .write(R"(
    auto $member = [](auto &@r, int) -> decltype(@r.$word()) {
      return @r.$word(); };
    auto $free = [&](auto &@r, long) -> decltype($word(@r)) {
      return $word(@r); };
    auto $array = [](auto &@r, ...) { return @r + $offset; };
    struct $ways : decltype($member), decltype($free), decltype($array) {
      typedef decltype($member) @a;
      typedef decltype($free) @b;
      typedef decltype($array) @c;
      $ways(@a @x, @b @y, @c @z) : @a(@x), @b(@y), @c(@z) {}
      using @a::operator();
      using @b::operator();
      using @c::operator();
    };
    auto $result = $ways($member, $free, $array)(@range, 0);)");
}

/// Declares $first, of the control variable's @control type.
static void writeStart(CodeBuilder &Code, const LoopHeader &Header,
                       llvm::StringRef First) {
  if (Header.isOverRange()) {
    Code.bind("init", Header.Init)
        .bind("range", Header.Range)
        .write("$init; auto &&@range = $range;");
    writeEndOfRange(Code.bindText("result", First), "begin");
    writeEndOfRange(Code.bindText("result", "@end"), "end");
  } else if (Header.Declares) {
    size_t Name = Header.Variable - Header.Init.data();
    Code.bind("type", Header.Init.take_front(Name))
        .bind("initializer", Header.Init.drop_front(Name + 1))
        .write("$type $first $initializer;");
  } else {
    Code.bind("init", Header.Init)
        .write("$init; __typeof__($variable) $first = $variable;");
  }
  Code.write("typedef __typeof__($first) @control;");
}

/// Declares the integers @from, @to and @step. Adding 0 promotes the limit and
/// the step as the serial loop's operators would.
static void writeBounds(CodeBuilder &Code, const Construct &C) {
  Code.write(R"(
    $auto @limit = ($limit) + 0;
    const $auto @step = ($step) + 0;
    enum { @class = __builtin_classify_type(*(@control *)0) };
    enum { @integer = @class != 5 && @class != 12 };
    const $auto @from = __builtin_choose_expr(@integer, $first, 0L);
    const $auto @to = __builtin_choose_expr(@integer, @limit, @limit - $first);
    typedef __typeof__(@from + @to) @common;
    typedef __typeof__(__builtin_choose_expr(
        sizeof(@common) > 8, (unsigned __int128)0, 0UL)) @wide;
    typedef __typeof__(@from + @to + @step) @promoted;
    enum { @kind = __builtin_classify_type((@promoted)0) };)");
  Code.require(
      "(@kind <= 1 || @kind == 18) && sizeof(@common) <= 16",
      llvm::Twine(C.Is == Role::Free ? "a cilk_for" : "an offloaded loop") +
          " counts with integers, pointers or random-access iterators, and so "
          "must its limit and step");
}

/// Declares @count, and the @stride from one value to the next. $mask wraps a
/// number as the control variable does.
static void writeCount(CodeBuilder &Code, const LoopHeader &Header) {
  bool Unequal = Header.Test == tok::exclaimequal;
  bool Inclusive =
      Header.Test == tok::lessequal || Header.Test == tok::greaterequal;
  Code.bindText("mask", "(~(@wide)0 >> 8 * (sizeof(@wide) - sizeof(@from)))")
      .bindText("sign", Header.Subtracts ? "-" : "")
      .bindText("test", tok::getPunctuatorSpelling(Header.Test))
      .bindNumber("excluded", !Inclusive);

  if (Unequal && !Header.Step.empty()) {
    Code.write(R"(
      const @wide @down = -(@wide)(($sign(@wide)@step & $mask) > $mask / 2);)");
    Code.bindText("forward", "(@down | 1) *");
  } else {
    bool Down = Unequal ? Header.Subtracts : Header.countsDown();
    Code.bindText("forward", Down ? "-" : "");
  }

  Code.write(R"(
    const @wide @pace = $forward ($sign(@wide)@step) & $mask;
    const @wide @stride = $forward @pace;
    @wide @distance = $forward ((@wide)(@common)@to - (@wide)(@common)@from);)");
  if (Unequal)
    Code.write("@distance &= $mask;");
  Code.bindText("divide", Header.Step.empty() ? "" : "/ (@pace + !@pace)");
  Code.write(R"(
    const unsigned long @trips = (@distance - $excluded) $divide + 1;
    const unsigned long @count =
        (@common)@from $test (@common)@to ? @trips : 0;)");
}

/// Tells LLVM that narrowing @value to 32 bits loses nothing, which holds in
/// any loop that runs towards its limit and ends.
static void writeRangeHint(CodeBuilder &Code) {
  Code.write(R"(
    if (sizeof(@from) == 4 && sizeof(@wide) == 8) {
      typedef __typeof__(@from + 0) @start;
      enum { @signed = (@start)-1 < 0 };
      __builtin_assume((long)@value >= (@signed ? -0x80000000L : 0));
      __builtin_assume((long)@value <= (@signed ? 0x7fffffffL : 0xffffffffL));
    })");
}

/// Messages about a pointer or an iterator take its name from this one.
static std::string nameOfFirst(const LoopHeader &Header) {
  llvm::StringRef Name = wordOf(*Header.Variable);
  if (Header.isOverRange())
    Name = Header.Range.back().is(tok::identifier) ? wordOf(Header.Range.back())
                                                   : "range";
  return ("@first_" + Name + "_").str();
}

static void bindVariable(CodeBuilder &Code, const LoopHeader &Header) {
  std::string First = nameOfFirst(Header);
  Code.bind("variable", *Header.Variable)
      .bindText("first", First)
      .bindText("current",
                "(@control)__builtin_choose_expr(@integer, @value, " + First +
                    " + (long)@value)");
}

std::string askTeam(TeamOp Op, llvm::StringRef Operands) {
  return ("@team(" + llvm::Twine(int(Op)) + ", " + Operands + ")").str();
}

void countLoop(CodeBuilder Code, const LoopHeader &Header, const Construct &C) {
  bindVariable(Code, Header);
  Code.bind("limit", Header.Limit, "@end")
      .bind("step", Header.Step, "1")
      .bindText("auto", Code.isCXX() ? "auto" : "__auto_type")
      .write("{");
  writeStart(Code, Header, nameOfFirst(Header));
  writeBounds(Code, C);
  writeCount(Code, Header);
  startLinears(Code, C, wordOf(*Header.Variable));
}

void openLoop(CodeBuilder Code, const Construct &C, bool Offload,
              llvm::StringRef InOrder, llvm::StringRef Count) {
  Code.bindNumber("offload", Offload)
      .bindText("counter",
                C.Is == Role::Free ? "unsigned long" : DirectedCounter)
      .bindText("count", Count)
      .bindText("unless", InOrder == "0" ? "" : (InOrder + " ? 0 :").str())
      .bindPosition()
      .write(R"(
    for ($counter @k = $unless @loop($offload, $count, $position);
         @k < $count; ++@k) {)");
}

void openBody(CodeBuilder Code, const LoopHeader &Header, const Construct &C) {
  bindVariable(Code, Header);
  stepLinears(Code, C, wordOf(*Header.Variable));
  // Hiding a variable that was declared earlier is our doing, not the user's,
  // so the name is then generated text, which draws no warning.
  if (!Header.Declares)
    Code.bindText("variable", wordOf(*Header.Variable));
  Code.write(R"({
    const @wide @value = (@wide)@from + @k * @stride;
    @control $variable = $current;
    (void)$variable;)");
  const clang::LangOptions &Options = Code.preprocessor().getLangOpts();
  if (Header.Test != tok::exclaimequal && !Options.isSignedOverflowDefined())
    writeRangeHint(Code);
  if (Header.isOverRange())
    Code.bind("element", Header.Element).write("$element = *$variable;");
  Code.write("{");
}

void closeLoop(CodeBuilder Code, const LoopHeader &Header,
               llvm::StringRef Closers) {
  Code.write(("} } }" + Closers).str());
  if (!Header.Declares) {
    bindVariable(Code, Header);
    Code.write(R"(
      const @wide @value = (@wide)@from + @count * @stride;
      $variable = $current;)");
  }
  Code.write("}");
}

} // namespace gfx
