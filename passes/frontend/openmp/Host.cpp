// The host's directives, and those of its loops that are offloaded all the
// same.
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

/// Without libomp a parallel region has one thread, though the program is told
/// of more for the sake of its offloaded loops.
void Parser::warnOfLoneThread(const Directive &D) {
  TokenList Body = peekStatement(PP, In);
  if (findWord(Body, "omp_get_thread_num") &&
      !findWord(Body, "omp_get_num_threads") && !inspect(Body).Loop)
    warn(PP, D.Loc,
         "without '-fopenmp' this region runs on one thread, whatever "
         "'omp_get_max_threads' says");
}

bool Parser::impliesOffload(const Directive &D) const {
  return File.OffloadAll && !Lower.isInLoop() &&
         !PP.getSourceManager().isInSystemHeader(D.Loc);
}

Rewritten Parser::leaveToHost(const Directive &D, bool SharesData) {
  TokenList Tokens = takeDirective(In);
  if (File.Offload && (SharesData || (impliesOffload(D) &&
                                      is_contained({OMPD_parallel, OMPD_teams},
                                                   D.Leaves.front())))) {
    File.OnMarker();
    writeFetchAll(codeAt(D.Loc));
    if (!File.HostOpenMP && D.is(OMPD_parallel))
      warnOfLoneThread(D);
  }
  if (File.HostOpenMP || D.is(OMPD_simd, OMPD_threadprivate, OMPD_declare_simd,
                              OMPD_end_declare_variant)) {
    append_range(Out, Tokens);
    return Rewritten::Fragment;
  }
  // With -fopenmp, the survey sees which regions use such a variable.
  if (D.is(OMPD_allocate) && findWord(D.Clauses, "omp_pteam_mem_alloc"))
    File.StrayTeamMemory = D.Loc;
  if (!D.is(OMPD_critical))
    return Rewritten::Fragment;
  // There is no host team, but an offloaded loop may call this on many threads.
  File.OnMarker();
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{ @omp_lock();");
  Copier.copyStatement();
  Code.write("@omp_unlock(); }");
  return Rewritten::Statement;
}

bool Parser::atHostLoop() {
  return In.peek().is(tok::annot_pragma_openmp) && !Lower.isInTeam() &&
         !Teams.isActive() && peekDirective().isHostLoop();
}

/// What the names in a host loop have against offloading it.
std::optional<Refusal> Parser::checkHostLoop(const Construct &C,
                                             TokenRange Body) {
  if (!File.FindRegion || !File.Offload)
    return std::nullopt;
  const Findings *Found = Lower.findRegion(C);
  if (!Found)
    return Refusal{C.Loc, "it does not compile as an offloaded loop"};
  if (const Private *Carried = Lower.findCarried(C, Body);
      Carried && !canRepeat(Body))
    return Refusal{C.Loc,
                   "a thread may keep '" + wordOf(Carried->Name).str() +
                       "' between iterations that have a label or a static "
                       "variable"};
  return Found->refusal(PP, Body, C.Loc);
}

/// A host team knows nothing of resident data and signals.
static bool needsRuntime(const Construct &C) {
  return (C.Flags & GFX_CLAUSE_MANDATORY) || !C.Signal.empty() ||
         !C.Waits.empty() || any_of(C.Data, [](const DataClause &Clause) {
           return Clause.Kind == GFX_CLAUSE_NOCOPY || !Clause.AllocIf.empty() ||
                  !Clause.FreeIf.empty();
         });
}

Rewritten Parser::rewriteHostLoop(const Construct &Pragma) {
  Region C;
  static_cast<Construct &>(C) = Pragma;
  TokenList Tokens = takeDirective(In);
  Directive D(PP, Tokens);
  TokenList Body = peekStatement(PP, In);
  const bool HasPragma = std::exchange(C.Offloads, true);
  if (!HasPragma)
    C.Flags = GFX_CLAUSE_MAPPED | GFX_CLAUSE_HOST_LOOP;
  C.Is = Role::HostLoop;
  C.Loc = D.Loc;
  C.Key = regionKey(PP, HostPrefix, D.Loc, Body);
  std::optional<Refusal> Why = addDirective(File, D, C);
  const Contents Inside = inspect(Body);
  for (const auto &Other : {C.OnlyInTarget, Inside.OnlyInTarget, Inside.Why})
    Why = Why ? Why : Other;
  for (Condition &If : C.Conditions)
    If.Disables = true;
  std::optional<LoopHeader> Header = peekHeader(PP, In, /*Quiet=*/true);
  if (!Why && !Header)
    Why = {D.Loc,
           "its iterations cannot be counted from its start, test and step"};
  if (!Why && C.IsOrdered && !HasPragma)
    Why = {D.Loc, "'safelen' says that its iterations depend on each other"};
  if (!Why)
    Why = checkHostLoop(C, Body);

  if (Why || !Header || !File.Offload) {
    if (Why && File.Offload && needsRuntime(C))
      fail(PP, Why->Loc,
           "this loop cannot be offloaded as its clauses require: " +
               Why->Reason);
    else if (Why && File.Offload)
      warn(PP, Why->Loc, "this loop stays on the host: " + Why->Reason);
    In.putBack(Tokens);
    return leaveToHost(D, /*SharesData=*/true);
  }
  File.HasHostLoops = true;
  C.HoldsLoops = Inside.Loop;
  Lower.lower(C, &*Header, Body);
  return Rewritten::Statement;
}

} // namespace gfx::openmp
