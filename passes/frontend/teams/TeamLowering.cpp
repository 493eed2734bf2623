// A combined construct is lowered from the outside in: teams, threads, their
// variables, and the statement.
#include "passes/frontend/teams/TeamLowering.h"
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/teams/Reducer.h"
#include "passes/frontend/teams/SharedLoop.h"
#include "passes/frontend/teams/Threads.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gfx {

// Where the program leaves the numbers to us. The host combines the teams of a
// reduction, so there are fewer of those.
constexpr long DefaultLimit = 1024, DefaultThreads = 128, LoneTeamThreads = 512;
constexpr long DefaultTeams = 256, MostTeams = 1 << 24,
               MostReducingTeams = 4096;

/// Lists each private variable once, with all that is asked of it.
static void addPrivate(std::vector<Private> &List, const Private &New) {
  auto Old = find_if(List, [&](const Private &Each) {
    return !Each.Single && wordOf(Each.Name) == wordOf(New.Name);
  });
  if (Old == List.end() || New.Single)
    return List.push_back(New);
  Old->Initialized |= New.Initialized;
  Old->IsLast |= New.IsLast;
}

/// Decides who shares a loop that only says that its iterations are
/// independent.
void TeamLowering::bindLoop(Construct &C) const {
  if (!C.has(AmongAll))
    return;
  C.Levels &= ~AmongAll;
  if (C.has(StartsTeams) || Here == Place::Teams)
    C.Levels |= AmongTeams;
  if (Here != Place::Divided || C.has(StartsThreads))
    C.Levels |= AmongThreads;
  if (Here != Place::Divided && Here != Place::Threads)
    C.Levels |= StartsThreads;
}

/// Declares @teams, the @most threads that one may have, and their @usual
/// count.
void TeamLowering::countTeams(CodeBuilder Code, const Construct &C,
                              const SharedLoop *Loop) {
  const bool HasTeams = C.has(StartsTeams), IsLimited = !C.ThreadLimits.empty();
  auto Last = [](ArrayRef<TokenRange> Counts) {
    return Counts.empty() ? TokenRange() : Counts.back();
  };
  Code.bind("limit", Last(C.ThreadLimits),
            HasTeams ? "@omp_get_teams_thread_limit()" : "0")
      .bind("teams", Last(C.TeamCounts),
            HasTeams ? "@omp_get_max_teams()" : "1")
      .bind("threads", Last(C.ThreadCounts), "0")
      .bindText("lone",
                any_of(C.Conditions, std::mem_fn(&Condition::Serializes))
                    ? "@asked"
                    : "0")
      .bindNumber("largest", GFX_MAX_TEAM_SIZE)
      .bindNumber("unlimited", DefaultLimit)
      .bindNumber("usual", IsLimited  ? GFX_MAX_TEAM_SIZE
                           : HasTeams ? DefaultThreads
                                      : LoneTeamThreads)
      .write(R"(
    const long @given = (long)(($limit) * 1), @league = (long)(($teams) * 1);
    const long @wanted = $lone ? 1 : (long)(($threads) * 1);
    const long @most = @given < 1 ? $unlimited : @given < $largest ? @given : $largest;
    const long @usual = @most < $usual ? @most : $usual;)");

  const Findings *Found = Lower.findRegion(C);
  if (!Loop || !C.has(AmongTeams) || !C.TeamCounts.empty()) {
    const bool IsShared = C.HoldsLoops || (Found && Found->CountsTeams);
    return Code.bindNumber("fitting", IsShared ? DefaultTeams : 1).write(R"(
      const unsigned long @teams = @league > 0 ? @league : $fitting;)");
  }
  if (File.Offload)
    writeFetching(Code, [&] { Loop->count(Code); });
  else
    Loop->count(Code);
  Code.bindText(
          "each",
          !C.has(AmongThreads)
              ? "1"
              : "(@wanted < 1 ? @usual : @wanted < @most ? @wanted : @most)")
      .bindNumber("cap", C.Variables.empty() ? MostTeams : MostReducingTeams)
      .write(R"(
    const unsigned long @needed = @total ? (@total - 1) / $each + 1 : 1;
    const unsigned long @teams =
        @league > 0 ? @league : @needed < $cap ? @needed : $cap;)");
}

/// The host combines the teams' copies, and the originals may be present.
void TeamLowering::updateOriginals(const Construct &C, GfxClauseKind Kind) {
  Construct Update;
  Update.Loc = C.Loc;
  Update.Flags = GFX_CLAUSE_MAPPED;
  if (!C.Device.empty())
    Update.Device = codeAt(C.Loc).tokens("@chosen");
  for (const LoopVariable &Variable : C.Variables)
    Update.Data.push_back(
        {Kind, GFX_CLAUSE_MAPPED | GFX_CLAUSE_ALWAYS, {Variable.Name}});
  if (!Update.Data.empty() && C.has(StartsTeams))
    Lower.lowerTransfer(Update);
}

void TeamLowering::launch(const Construct &C, const SharedLoop *Loop,
                          TokenRange Body) {
  CodeBuilder Code = codeAt(C.Loc);
  evaluateClauses(Code, C);
  if (!C.Device.empty())
    Code.write("const int @chosen = @device;");
  countTeams(Code, C, Loop);

  Construct Inner = C;
  Inner.ThreadCounts = {Code.tokens("@wanted")};
  Inner.Conditions.clear();
  if (C.has(StartsTeams) && !C.has(StartsThreads))
    Inner.Variables.clear();
  const ArrayRef<LoopVariable> OfTeams =
      C.has(StartsTeams) ? ArrayRef(C.Variables) : ArrayRef<LoopVariable>();
  OfAllTeams.clear();
  for (const DataClause &Map : C.has(StartsTeams) ? C.Data : decltype(C.Data)())
    OfAllTeams.insert(spell(PP, Map.Operands.front().Base));
  for (const LoopVariable &Variable : OfTeams)
    OfAllTeams.erase(spell(PP, Variable.Name.Base));

  Lower.surround(C, Body, {}, [&] {
    SmallVector<Reducer> Reducers;
    for (const LoopVariable &Variable : OfTeams)
      Reducers.emplace_back(Shared, Variable, Names++)
          .allocatePartials(File.Offload);
    const std::string Closers(Reducers.size(), '}');
    openLoop(Code, C, File.Offload, Never, "@teams");
    Code.write(askTeam(TeamOp::BeginTeam, "@k, @teams, @most, @usual") + ";");
    writeScalarRule(Code, C, /*ForEach=*/true);
    for (Reducer &Each : Reducers)
      Each.openCopy();
    SaveAndRestore Inside(Here,
                          C.has(StartsTeams) ? Place::Teams : Place::Serial);
    writeThreads(Inner, Loop);
    for (Reducer &Each : Reducers)
      Each.storePartial();
    Code.write(Closers + "}");
    updateOriginals(C, GFX_CLAUSE_OUT);
    for (Reducer &Each : Reducers)
      Each.combinePartials();
    updateOriginals(C, GFX_CLAUSE_IN);
    Code.write(Closers);
  });
}

void TeamLowering::writeThreads(const Construct &C, const SharedLoop *Loop) {
  if (!C.has(StartsThreads))
    return writeWork(C, Loop);
  CodeBuilder Code = codeAt(C.Loc);
  Code.write("{ const long @asked_for =");
  for (const Condition &If : C.Conditions)
    Code.bind("value", If.Value).write("!($value) ? 1 :");
  Code.bind("count", C.ThreadCounts.empty() ? TokenRange() : C.ThreadCounts[0],
            "0")
      .bindText("granted", askTeam(TeamOp::ThreadsFor, "@asked_for, 0, 0, 0"))
      .write("(long)(($count) * 1); const unsigned long @threads = $granted;");
  openLoop(Code, C, /*Offload=*/false, Never, "@threads");
  Code.write(askTeam(TeamOp::BeginThread, "@k, @threads, 0, 0") + ";");
  SaveAndRestore Inside(Here, Place::Threads);
  writeWork(C, Loop);
  Code.write("} }");
}

/// Declares the construct's variables around its statement.
void TeamLowering::writeWork(const Construct &C, const SharedLoop *Loop) {
  CodeBuilder Code = codeAt(C.Loc);
  const bool IsJoint =
      Here != Place::Divided &&
      (C.has(StartsThreads | AmongThreads) ||
       is_contained({Form::Scope, Form::Sections, Form::Single}, C.Does));
  auto Ask = [](bool Matters, TeamOp Op, StringRef Otherwise) {
    return Matters ? askTeam(Op) : Otherwise.str();
  };
  // The threads of a 'parallel distribute' or a 'parallel simd' each run it
  // all.
  const bool IsDealt = IsJoint && (!Loop || C.has(AmongThreads));
  Code.bindText("me", Ask(IsJoint, TeamOp::ThreadNumber, "0"))
      .bindText("size", Ask(IsJoint, TeamOp::ThreadCount, "1"))
      .bindText("group", Ask(C.has(AmongTeams), TeamOp::TeamNumber, "0"))
      .bindText("groups", Ask(C.has(AmongTeams), TeamOp::TeamCount, "1"))
      .bindText("wait", IsJoint ? barrier() : "")
      .write(R"({
    const unsigned long @me = $me, @size = $size;
    const unsigned long @group = $group, @groups = $groups;
    int @final = 0;)");

  SmallVector<Reducer> Reducers;
  for (const LoopVariable &Variable : C.Variables)
    if (IsJoint || C.has(AmongTeams))
      Reducers.emplace_back(Shared, Variable, Names++).openCopy();
  Code.write("{");
  std::string Closers = "}";
  SmallVector<std::pair<const Private *, unsigned>> Lasts;
  for (const Private &Own : C.Privates) {
    if (Own.Single)
      continue;
    if (Own.IsLast)
      Code.bind("old", Own.Name)
          .bindText("last",
                    "@last" + Twine(Lasts.emplace_back(&Own, Names++).second))
          .write("void *const $last = (void *)__builtin_addressof($old);");
    openPrivate(Code, Own.Name, Own.Initialized);
    Closers += "}";
  }
  if (any_of(Lasts, [](auto Last) { return Last.first->Initialized; }))
    Code.write("$wait");

  Code.write(IsJoint && !IsDealt ? "{ const unsigned long @me = 0, @size = 1;"
                                 : "{");
  writeStatement(C, Loop);
  Code.write("}");

  for (auto [Own, Number] : Lasts)
    Code.bindText("own", wordOf(Own->Name))
        .bindText("last", "@last" + Twine(Number))
        .write(
            Code.isCXX()
                ? R"(if (@final) {
          struct @box { __typeof__($own) @value; };
          *(@box *)$last = *(@box *)__builtin_addressof($own); })"
                : "if (@final) __builtin_memcpy($last, &$own, sizeof($own));");
  Code.write(Closers);
  for (auto [Each, Variable] : zip(Reducers, C.Variables))
    Each.combineThreads(
        (C.has(AmongTeams) && !C.has(StartsTeams) && !OfAllTeams.empty()) ||
        OfAllTeams.contains(spell(PP, Variable.Name.Base)));
  for (const Token &Name : C.Broadcasts)
    Code.bind("name", Name)
        .bindText("scratch",
                  teamMemory(TeamMemoryOp::Scratch, "0", "sizeof($name)"))
        .write(R"(
      if (@size > 1) {
        void *const @slot = $scratch;
        if (@me == 0)
          __builtin_memcpy(@slot, __builtin_addressof($name), sizeof($name));
        $wait
        __builtin_memcpy(__builtin_addressof($name), @slot, sizeof($name));
      })");
  if (!C.NoWait && !C.has(StartsThreads))
    Code.write("$wait");
  Code.write(std::string(2 * Reducers.size() + 1, '}'));
}

void TeamLowering::writeStatement(const Construct &C, const SharedLoop *Loop) {
  CodeBuilder Code = codeAt(C.Loc);
  Place Next = Here;
  if (Loop || !is_contained({Form::Plain, Form::Scope}, C.Does))
    Next = Here == Place::Teams || Here == Place::Serial ? Place::Serial
                                                         : Place::Divided;
  SaveAndRestore Inside(Here, Next);
  SaveAndRestore Sections(InSections, C.Does == Form::Sections);
  auto Copy = [&] {
    if (isClosing(In.peek()) || In.peek().is(tok::eof))
      fail(PP, In.peek().getLocation(),
           "expected a statement for the OpenMP directive above");
    Code.write("{");
    Copier.copyStatement();
    Code.at(Out.back().getLocation()).write("}");
  };
  auto CopyOnce = [&] {
    Code.write(Once);
    Copy();
  };
  if (Loop)
    return Loop->write(Copy);
  switch (C.Does) {
  case Form::Sections:
    // Each later section ends this 'if', and starts its own.
    Code.write("unsigned long @section = 0;");
    Code.write((Once + "if (@me == 0)").str());
    Copier.copyStatement();
    return Code.write("@final = @section % @size == @me;");
  case Form::Single:
    Code.write("if (@me == 0)");
    return CopyOnce();
  case Form::Masked:
    Code.bind("which", C.Argument, "0")
        .write("if (" + askTeam(TeamOp::ThreadNumber) + " == ($which))");
    return CopyOnce();
  case Form::Critical:
    return writeLocked(Code, "user_" + spell(PP, C.Argument), CopyOnce);
  default:
    return CopyOnce();
  }
}

void TeamLowering::lower(Construct C, const LoopHeader *Header,
                         TokenRange Body) {
  File.OnMarker();
  bindLoop(C);
  std::optional<SharedLoop> Loop;
  if (Header)
    Loop.emplace(Shared, C, *Header);
  for (const Private &Own : std::exchange(C.Privates, {}))
    addPrivate(C.Privates, Own);
  for (const LinearVariable &Linear : C.Linears)
    if (!Header || !Header->Declares ||
        wordOf(Linear.Name) != wordOf(*Header->Variable))
      addPrivate(C.Privates, {Linear.Name, true, false, false, true});
  for (const Private &Own :
       Loop ? Loop->outerControls() : SmallVector<Private>())
    addPrivate(C.Privates, Own);

  CodeBuilder Code = codeAt(C.Loc);
  Code.write("{");
  if (C.Is == Role::Target) {
    launch(C, Loop ? &*Loop : nullptr, Body);
  } else {
    if (!File.FindRegion)
      markRegion(Code, C.Key);
    evaluateHints(Code, C);
    writeThreads(C, Loop ? &*Loop : nullptr);
  }
  Code.write("}");
}

void TeamLowering::lowerSection(SourceLocation Loc) {
  if (InSections)
    codeAt(Loc).write("} if (++@section % @size == @me) {");
  else
    fail(PP, Loc, "'omp section' belongs directly in 'omp sections'");
}

void TeamLowering::lowerBarrier(SourceLocation Loc) {
  if (Here == Place::Divided)
    fail(PP, Loc,
         "not every thread of the team reaches this barrier, since it is in "
         "work that they have divided");
  codeAt(Loc).write(barrier());
}

void TeamLowering::lowerTeamVariable(const Token &Name) {
  codeAt(Name.getLocation())
      .bind("name", Name)
      .write(teamMemory(TeamMemoryOp::Variable,
                        "(const void *)__builtin_addressof($name)", "0") +
             ";");
}

void TeamLowering::lowerBothWays(SourceLocation Loc,
                                 function_ref<void()> InTeam,
                                 function_ref<void()> Otherwise) {
  File.OnMarker();
  CodeBuilder Code = codeAt(Loc);
  Code.write("{ if (" + askTeam(TeamOp::InTeam) + ") {");
  {
    SaveAndRestore Inside(Here, Place::Unknown);
    OfAllTeams.clear();
    InTeam();
  }
  Code.write("} else {");
  Otherwise();
  Code.write("} }");
}

} // namespace gfx
