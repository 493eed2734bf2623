// The directives that stay the host's.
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

/// By a ticket, a region's threads agree on which of its loops are too small to
/// meet for.
Rewritten Parser::giveTicket(const Directive &D, TokenList Pragma) {
  CodeBuilder Code = codeAt(D.Loc);
  const TokenList Clause = Code.tokens("firstprivate(@ticket)");
  Pragma.insert(Pragma.end() - 1, Clause.begin(), Clause.end());
  Code.bind("pragma", Pragma).write(R"(
    { const unsigned @ticket = @omp_ticket();
      $pragma
      { __attribute__((__cleanup__(@omp_leave), __unused__))
        unsigned long @outer_ticket = @omp_join(@ticket);)");
  Copier.copyStatement();
  Code.write("} }");
  return Rewritten::Statement;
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
  if (File.Offload && File.HostOpenMP && File.FindRegion && impliesOffload(D) &&
      D.is(OMPD_parallel))
    return giveTicket(D, std::move(Tokens));
  // The survey must see what a region that shares out loops makes private.
  const bool IsSurveyed = !File.FindRegion && impliesOffload(D) &&
                          D.is(OMPD_parallel) && !File.HostOpenMP &&
                          inspect(peekStatement(PP, In)).Loop;
  if (File.HostOpenMP || IsSurveyed ||
      D.is(OMPD_simd, OMPD_threadprivate, OMPD_declare_simd,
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

void Parser::warnOfHostLoop(const Refusal &Why) {
  if (File.Offload)
    warn(PP, Why.Loc, "this loop stays on the host: " + Why.Reason);
}

/// For a directive that is neither a target's nor a combined parallel loop.
Rewritten Parser::rewriteForHost(const Directive &D) {
  const bool SharesOut =
      D.has(OMPD_taskloop) || (D.levels() & LoopLevels & ~InVectors);
  if (!SharesOut || !impliesOffload(D))
    return leaveToHost(D);
  if (D.isSharedLoop() && !IsForHost)
    return rewriteHostLoop({});
  warnOfHostLoop({D.Loc, D.isSharedLoop()
                             ? "a target region may call its function"
                             : "'omp " + D.Name +
                                   "' is offloaded only in a target region"});
  return leaveToHost(D);
}

} // namespace gfx::openmp
