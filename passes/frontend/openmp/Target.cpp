// A target region is lowered as plain parallel loops, which leave the JIT free
// to map them, unless the program could tell those from teams of threads.
#include "passes/frontend/openmp/Defaults.h"
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/openmp/Simplify.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

/// What <omp.h> calls these after "__gfx_omp_".
constexpr llvm::StringLiteral LaunchQueries[] = {
    "get_num_devices", "get_default_device", "get_launch_device",
    "get_max_teams", "get_teams_thread_limit"};

static Region startOnDevice(const Directive &D) {
  Region C;
  C.Is = Role::Target;
  C.Loc = D.Loc;
  C.Offloads = true;
  C.Flags = GFX_CLAUSE_MAPPED;
  return C;
}

/// C has no references, so an object at another address is reached through a
/// pointer of its name. No declaration could hide that in this form.
static TokenRange followObjects(CodeBuilder Code, const Region &R,
                                TokenRange Body) {
  for (const Translated &Each : R.OnDevice)
    if (!Each.IsPointer && !Code.isCXX())
      Body = substitute(Code.preprocessor(), Body, wordOf(Each.Name),
                        Code.bind("name", Each.Name).tokens("(*($name + 0))"));
  return Body;
}

/// Where there is one memory, a map only says how much of it a region uses.
static void unifyMaps(Region &R) {
  for (DataClause &Map : R.Data) {
    Map.Kind = GFX_CLAUSE_INOUT;
    Map.Flags = GFX_CLAUSE_MAPPED;
    Map.Mapper = "";
  }
  R.Separate.clear();
  R.Lent.clear();
}

/// A construct is complete when it returns, so it only has to follow the host's
/// tasks. Without libomp, those have all run.
void Parser::waitForTasks(const Region &R, TokenRange Pragma) {
  if (R.Depends.empty() || !File.HostOpenMP)
    return;
  CodeBuilder Code = codeAt(R.Loc);
  TokenList Words = Code.tokens("task if(0)");
  for (TokenRange Clause : R.Depends)
    append_range(Words, Clause);
  append_range(Out, respell(Pragma, Words));
  Code.write("{}");
}

/// Reads \p D, and the directives that nest directly in it as if they were
/// combined with it. \p D becomes the last of them.
std::optional<Refusal> Parser::readTarget(Directive &D, Region &R,
                                          bool OnlyTeams) {
  std::optional<Refusal> Why = addDirective(File, D, R);
  while (!Why &&
         (OnlyTeams ? D.is(OMPD_target) : D.isCompute() && !D.governsLoop()) &&
         unwrap(PP, In, tok::annot_pragma_openmp)) {
    Directive Next = peekDirective();
    if (!Next.isCompute() || Next.has(OMPD_target) ||
        (OnlyTeams && !Next.has(OMPD_teams)))
      break;
    takeDirective(In);
    D = Next;
    Why = addDirective(File, D, R);
  }
  return Why;
}

/// Rewrites the statement in the input for the device, and returns a copy. The
/// calls of <omp.h> whose answers the launch knows become variables.
TokenList Parser::adaptBody(Region &R) {
  CodeBuilder Code = codeAt(R.Loc);
  const TokenList Written = takeStatement(PP, In);
  const TokenRange Tokens = followObjects(Code, R, Written);
  TokenList Body;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    StringRef Call = wordOf(Tokens[I]);
    if (!Call.consume_front("__gfx_omp_") ||
        !is_contained(LaunchQueries, Call) || I + 2 >= Tokens.size() ||
        Tokens[I + 2].isNot(tok::r_paren)) {
      Body.push_back(Tokens[I]);
      continue;
    }
    R.Queries.insert(Call);
    append_range(Body, Code.tokens(("@answer_" + Call).str()));
    I += 2;
  }
  In.putBack(Body);
  return Body;
}

Rewritten Parser::rewriteTarget(const Directive &Outermost, TokenRange Pragma) {
  simplifyStatement(*this, Outermost.Leaves);
  const TokenList Whole = peekStatement(PP, In);
  Region Fresh = startOnDevice(Outermost);
  Fresh.Key = regionKey(PP, TargetPrefix, Fresh.Loc, Whole);
  Region R = Fresh;
  Directive D = Outermost;
  std::optional<Refusal> Why = readTarget(D, R, /*OnlyTeams=*/false);
  TokenList Body = peekStatement(PP, In);
  if (!Why && Body.empty())
    Why = {R.Loc, "'omp " + D.Name + "' must be followed by a statement"};
  Contents Inside = inspect(Body);
  if (Why || Inside.Why)
    return refuse(Why ? *Why : *Inside.Why);
  inspect(R, Inside);

  const Findings *Found = Lower.findRegion(R);
  if (std::optional<Refusal> Cause =
          Found ? Found->refusal(PP, Body, R.Loc) : std::nullopt)
    return refuse(
        {Cause->Loc, "this target region is not supported: " + Cause->Reason});
  if (!Found && File.FindRegion)
    File.Unsurveyed = R.Loc;
  const bool HasLoopsApart = Inside.Loop && !D.governsLoop();
  const bool AsTeams = Inside.NeedsTeam || (Found && Found->NeedsTeam) ||
                       (HasLoopsApart && !Inside.HasOpenSection);
  if (AsTeams) {
    takeStatement(PP, In);
    In.putBack(Whole);
    R = Fresh;
    D = Outermost;
    readTarget(D, R, /*OnlyTeams=*/true);
  } else if (HasLoopsApart) {
    warn(PP, Inside.Loop->getLocation(),
         "this loop may run on one thread, since its target region holds more, "
         "and reduces a section of no constant length; give the loop a "
         "'target' of its own");
  }
  return lowerTarget(D, Pragma, R, AsTeams);
}

Rewritten Parser::lowerTarget(const Directive &D, TokenRange Pragma, Region &R,
                              bool AsTeams) {
  const TokenList Body = adaptBody(R);
  const std::optional<LoopHeader> Header =
      D.governsLoop() ? expectLoop(D) : std::nullopt;
  if (D.governsLoop() && !Header)
    return Rewritten::Fragment;
  if (const Findings *Found = Lower.findRegion(R)) {
    applyDefault(R, *Found, Body);
    applyDefaultMaps(File, R, *Found, Body);
    applyFindings(codeAt(R.Loc), R, *Found, Body);
  }
  if (File.UnifiesMemory)
    unifyMaps(R);
  File.HasTeams |= AsTeams;
  R.HoldsLoops = inspect(Body).Loop;
  R.Flags |= R.NoWait ? GFX_CLAUSE_NOWAIT : 0;

  CodeBuilder Code = codeAt(R.Loc);
  Code.write("{");
  waitForTasks(R, Pragma);
  if (AsTeams) {
    lowerInTeam(R, Header ? &*Header : nullptr, Body);
  } else {
    // An iteration is a team, unless the threads of one share the loop.
    for (Private &Own : R.Privates)
      Own.Single |= Own.OfTeam && Own.Initialized &&
                    (!Header || R.has(StartsThreads) || D.is(OMPD_simd));
    // One of the host's threads is faster than one of a GPU's.
    for (Condition &If : R.Conditions)
      If.Disables = true;
    Lower.lower(R, Header ? &*Header : nullptr, Body);
  }
  Code.write("}");
  return Rewritten::Statement;
}

Rewritten Parser::rewriteData(const Directive &D, TokenRange Pragma) {
  Region R = startOnDevice(D);
  if (std::optional<Refusal> Why = addDirective(File, D, R))
    return refuse(*Why);
  const bool Updates = D.is(OMPD_target_update);
  if (R.Data.empty() && R.Separate.empty() && R.OnDevice.empty())
    return refuse({D.Loc, "'omp " + D.Name + "' needs " +
                              (Updates ? "'to' or 'from'" : "a 'map' clause")});
  if (File.UnifiesMemory) {
    R.Data.clear();
    R.Separate.clear();
    R.OnDevice.clear();
  }
  CodeBuilder Code = codeAt(R.Loc);
  Code.write("{");
  waitForTasks(R, Pragma);
  if (!R.OnDevice.empty())
    In.putBack(followObjects(Code, R, takeStatement(PP, In)));
  auto CopyStatement = [&] {
    const size_t Start = Out.size();
    Copier.copyStatement();
    if (Out.size() == Start)
      refuse({D.Loc, "'omp target data' must be followed by a statement"});
  };
  if (!D.is(OMPD_target_data))
    Lower.lowerTransfer(R, Updates                       ? 0
                           : D.is(OMPD_target_exit_data) ? GFX_CLAUSE_FREE
                                                         : GFX_CLAUSE_ALLOC);
  else
    Lower.lowerDataRegion(R, CopyStatement);
  Code.write("}");
  return Rewritten::Statement;
}

} // namespace gfx::openmp
