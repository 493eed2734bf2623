#include "passes/frontend/construct/Order.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfx {
namespace {

/// Starts the name of each constant that says whether a count may be one.
constexpr StringLiteral MayPrefix = "@one";

std::string either(const std::string &A, const std::string &B) {
  if (A == Always || B == Never)
    return A;
  return B == Always || A == Never ? B : "(" + A + " || " + B + ")";
}

std::string both(const std::string &A, const std::string &B) {
  if (A == Never || B == Always)
    return A;
  return B == Never || A == Always ? B : "(" + A + " && " + B + ")";
}

/// The value of an integer or a truth value that is written out.
std::optional<uint64_t> literal(const CodeBuilder &Code, TokenRange Tokens) {
  std::string Text = spell(Code.preprocessor(), stripParentheses(Tokens));
  if (Text == "true" || Text == "false")
    return Text == "true";
  uint64_t Value = 0;
  if (StringRef(Text).rtrim("uUlL").getAsInteger(0, Value))
    return std::nullopt;
  return Value;
}

/// Whether one of \p Counts is 1. \p Ask answers for one that is not a number.
std::string anyIsOne(const CodeBuilder &Code, ArrayRef<TokenRange> Counts,
                     function_ref<std::string(TokenRange)> Ask) {
  std::string Result = Never;
  for (TokenRange Count : Counts) {
    std::optional<uint64_t> Known = literal(Code, Count);
    Result = either(Result, !Known ? Ask(Count) : *Known == 1 ? Always : Never);
  }
  return Result;
}

Order combine(const CodeBuilder &Code, const Construct &C, Surroundings Here,
              const std::string &NotThreaded,
              function_ref<std::string(TokenRange)> Ask) {
  Here.Limited = either(Here.Limited, anyIsOne(Code, C.ThreadLimits, Ask));
  if (C.has(StartsTeams))
    Here.OneTeam = anyIsOne(Code, C.TeamCounts, Ask);
  if (C.has(StartsThreads)) {
    Here.InParallel = true;
    Here.OneThread = either(either(Here.Limited, NotThreaded),
                            anyIsOne(Code, C.ThreadCounts, Ask));
  }
  if (!C.has(LoopLevels))
    return {Never, Here};

  // 'loop' says that its iterations are independent, so it needs no 'parallel'.
  std::string InOrder = Always;
  if (C.has(AmongTeams | AmongAll))
    InOrder = Here.OneTeam;
  if (C.has(AmongThreads | AmongAll))
    InOrder =
        both(InOrder, C.has(AmongThreads) || Here.InParallel ? Here.OneThread
                                                             : Here.Limited);

  Order Result = {C.IsOrdered ? Always : InOrder,
                  {Always, Always, Here.Limited}};
  bool TeamIsThread = !C.has(AmongThreads) || Here.OneThread != Never;
  TokenRange Chunk = TeamIsThread && !C.ForTeams.Chunk.empty()
                         ? C.ForTeams.Chunk
                         : C.ForThreads.Chunk;
  if (Result.InOrder != Always && C.Collapse == 1 && literal(Code, Chunk) != 1)
    Result.Chunk = Chunk;
  for (TokenRange Unused : {C.ForTeams.Chunk, C.ForThreads.Chunk})
    if (Unused.data() != Result.Chunk.data())
      CodeBuilder(Code).bind("chunk", Unused, "0").write("(void)($chunk);");
  return Result;
}

} // namespace

void evaluateHints(CodeBuilder Code, const Construct &C) {
  for (TokenRange Hint : C.Hints)
    Code.bind("hint", Hint, "0").write("(void)($hint);");
}

void evaluateClauses(const CodeBuilder &Outer, const Construct &C) {
  CodeBuilder Code = Outer;
  evaluateHints(Code, C);
  if (C.mayBeDisabled())
    Code.write("int @enabled = 1;");
  if (any_of(C.Conditions, std::mem_fn(&Condition::Serializes)))
    Code.write("int @asked = 0;");
  if (C.hasNumberedHost() && !C.Device.empty())
    Code.bind("device", C.Device).write(R"(
      const int @device = (int)(($device) * 1);
      @enabled = @omp_is_device(@device);)");
  for (const Condition &If : C.Conditions)
    Code.bind("value", If.Value)
        .bindText("serialize", If.Serializes ? "@asked = 1;" : "")
        .bindText("disable", If.Disables ? "@enabled = 0;" : "")
        .write("if (!($value)) { $disable $serialize }");
}

Order allInOrder() { return {Always, {Always, Always, Always}}; }

Order orderLaunch(const CodeBuilder &Outer, const Construct &C) {
  CodeBuilder Code = Outer;
  evaluateClauses(Code, C);
  unsigned Asked = 0;
  Order Result = combine(Code, C, {}, Never, [&](TokenRange Count) {
    std::string Name = (AskedPrefix + Twine(Asked++)).str();
    Code.bindText("name", Name).bind("count", Count).write(R"(
      const int $name = ($count) * 1 == 1;)");
    return Name;
  });

  // The kernel is for many threads, and a launch that has one does without it.
  auto LeaveToLaunch = [&](std::string &Answer, bool Matters) {
    if (Answer != Always && Answer != Never)
      Result.Serial = either(Result.Serial, Matters ? Answer : Never);
    Answer = Answer == Always ? Always : Never;
  };
  LeaveToLaunch(Result.InOrder, true);
  for (std::string *Answer : {&Result.Inside.OneTeam, &Result.Inside.OneThread,
                              &Result.Inside.Limited})
    LeaveToLaunch(*Answer, C.HoldsLoops);

  for (const Condition &If : C.Conditions)
    if (If.Serializes && literal(Code, If.Value) == 0)
      return allInOrder();
  if (Result.InOrder == Always && !C.HoldsLoops)
    return Result;
  if (any_of(C.Conditions, std::mem_fn(&Condition::Serializes)))
    Result.Serial = either(Result.Serial, "@asked");
  // The host's number of threads does not apply on a device. The runtime asks
  // for it before it runs a loop that has an original.
  if (C.Is == Role::HostLoop && C.Second == Original::None)
    Result.Serial = either(Result.Serial, "@omp_has_one_thread()");
  else if (C.Second == Original::None && C.mayBeDisabled() &&
           !C.has(StartsTeams))
    Result.Serial =
        either(Result.Serial, "(!@enabled && @omp_has_one_thread())");
  if (Result.Serial != Never)
    Code.bindText("value", std::exchange(Result.Serial, "@serial"))
        .write("const int @serial = $value;");
  return Result;
}

Order orderInner(const CodeBuilder &Outer, const Construct &C,
                 const Surroundings &Around, unsigned Depth) {
  CodeBuilder Code = Outer;
  unsigned Asked = 0;
  auto MayBeAtMost = [&](TokenRange Value, int Most) {
    std::string Name = (MayPrefix + Twine(Depth) + "_" + Twine(Asked++)).str();
    Code.bindText("name", Name).bindText("now", atRunTime(Name));
    Code.bind("value", Value).bindNumber("most", Most);
    // A C++ enumerator cannot mention a local variable, and C has no other way.
    Code.bindText("open", Code.isCXX() ? "const int" : "enum {")
        .bindText("close", Code.isCXX() ? "" : "}")
        .write(R"(
      $open $name = __builtin_constant_p($value) ? ($value) <= $most : 1 $close;
      const int $now = ($value) <= $most;
      (void)$now;)");
    return Name;
  };
  evaluateHints(Code, C);
  std::string NotThreaded = Never;
  for (const Condition &If : C.Conditions)
    NotThreaded = either(
        NotThreaded,
        MayBeAtMost(Code.bind("if", If.Value).tokens("(($if) ? 1 : 0)"), 0));
  return combine(Code, C, Around, NotThreaded,
                 [&](TokenRange Count) { return MayBeAtMost(Count, 1); });
}

std::string atRunTime(StringRef Answer) {
  SmallVector<StringRef> Parts;
  Answer.split(Parts, MayPrefix);
  return join(Parts, "@now");
}

} // namespace gfx
