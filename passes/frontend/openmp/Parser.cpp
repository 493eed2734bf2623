// 'atomic' is always left to clang, whose code for it needs no library.
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/construct/Data.h"
#include "passes/frontend/openmp/Clauses.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

/// An ordering makes clang call libomp, which no device has.
static bool isOrdering(const Token &Tok) {
  return is_contained({"seq_cst", "acq_rel", "acquire", "release"},
                      wordOf(Tok));
}

/// The first directive in \p Body that governs a loop, or null.
static const Token *findLoopDirective(Preprocessor &PP, TokenRange Body) {
  for (size_t I = 0; I < Body.size(); ++I)
    if (Body[I].is(tok::annot_pragma_openmp) &&
        Directive(PP, Body.drop_front(I)).governsLoop())
      return &Body[I];
  return nullptr;
}

static Construct startOnDevice(const Directive &D) {
  Construct C;
  C.Is = Role::Target;
  C.Loc = D.Loc;
  C.Offloads = true;
  C.Flags = GFX_CLAUSE_MAPPED;
  return C;
}

TokenList Parser::takeDirective() {
  TokenList Tokens;
  do
    Tokens.push_back(In.take());
  while (!Tokens.back().isOneOf(tok::annot_pragma_openmp_end, tok::eof));
  return Tokens;
}

Directive Parser::peekDirective() {
  TokenList Tokens = takeDirective();
  In.putBack(Tokens);
  return {PP, Tokens};
}

Rewritten Parser::refuse(const Refusal &Why) {
  fail(PP, Why.Loc, Why.Reason);
  return Rewritten::Fragment;
}

/// Finds the first thing in a region that cannot be lowered.
std::optional<Refusal> Parser::checkBody(TokenRange Body) {
  for (size_t I = 0; I < Body.size(); ++I) {
    if (Body[I].isNot(tok::annot_pragma_openmp))
      continue;
    Directive D(PP, Body.drop_front(I));
    if (D.is(OMPD_atomic)) {
      if (const Token *Order = find_if(D.Clauses, isOrdering);
          Order != D.Clauses.end())
        return Refusal{D.Loc, "'" + wordOf(*Order).str() +
                                  "' on 'omp atomic' is not supported in an "
                                  "offloaded region"};
      continue;
    }
    if (!D.isCompute() || D.has(OMPD_target))
      return Refusal{D.Loc, "'omp " + D.Name +
                                "' is not supported in an offloaded region"};
    Construct Inner;
    if (std::optional<Refusal> Why = addDirective(PP, D, Inner))
      return Why;
  }
  return std::nullopt;
}

std::optional<LoopHeader> Parser::expectLoop(const Directive &D) {
  if (In.peek().isNot(tok::kw_for))
    fail(PP, D.Loc, "'omp " + D.Name + "' must be followed by a for loop");
  return peekHeader(PP, In, /*Quiet=*/false);
}

Rewritten Parser::rewriteTarget(Directive D) {
  Construct C = startOnDevice(D);
  std::optional<Refusal> Why = addDirective(PP, D, C);
  // Directives that nest directly are one combined construct.
  while (!Why && !D.governsLoop() && unwrap(PP, In, tok::annot_pragma_openmp)) {
    Directive Next = peekDirective();
    if (!Next.isCompute() || Next.has(OMPD_target))
      break;
    takeDirective();
    D = Next;
    Why = addDirective(PP, D, C);
  }
  TokenList Body = peekStatement(PP, In);
  if (!Why && Body.empty())
    Why = {C.Loc, "'omp " + D.Name + "' must be followed by a statement"};
  if (!Why)
    Why = checkBody(Body);
  if (Why)
    return refuse(*Why);
  std::optional<LoopHeader> Header;
  if (D.governsLoop()) {
    Header = expectLoop(D);
    if (!Header)
      return Rewritten::Fragment;
  }
  if (const Findings *Found = Lower.findRegion(C, Body)) {
    if (std::optional<Refusal> Team = Found->refusal(PP, Body, C.Loc))
      return refuse(
          {Team->Loc, "this target region is not supported: " + Team->Reason});
    for (const std::string &Name : Found->OnDevice)
      if (const Token *Use = findWord(Body, Name))
        C.Mapped.emplace_back(*Use);
  } else if (File.FindRegion) {
    File.Unsurveyed = C.Loc;
  }
  // An iteration is a team, unless the threads of one share the loop.
  for (Private &Own : C.Privates)
    Own.Single |= Own.OfTeam && Own.Initialized &&
                  (!Header || C.has(StartsThreads) || D.is(OMPD_simd));
  const Token *InnerLoop = findLoopDirective(PP, Body);
  if (InnerLoop && !Header)
    warn(PP, InnerLoop->getLocation(),
         "this loop may run on one thread, since it is not all that its "
         "target region holds; give it a 'target' of its own");
  C.HoldsLoops = InnerLoop;
  Lower.lower(C, Header ? &*Header : nullptr, Body);
  return Rewritten::Statement;
}

Rewritten Parser::rewriteData(const Directive &D) {
  Construct C = startOnDevice(D);
  if (std::optional<Refusal> Why = addDirective(PP, D, C))
    return refuse(*Why);
  const bool Updates = D.is(OMPD_target_update);
  if (C.Data.empty())
    return refuse({D.Loc, "'omp " + D.Name + "' needs " +
                              (Updates ? "'to' or 'from'" : "a 'map' clause")});
  if (!D.is(OMPD_target_data))
    Lower.lowerTransfer(C, Updates                       ? 0
                           : D.is(OMPD_target_exit_data) ? GFX_CLAUSE_FREE
                                                         : GFX_CLAUSE_ALLOC);
  else if (!Lower.lowerDataRegion(C))
    refuse({D.Loc, "'omp target data' must be followed by a statement"});
  return Rewritten::Statement;
}

/// For a directive that checkBody has accepted.
Rewritten Parser::rewriteInner(const Directive &D) {
  Construct C;
  C.Is = Role::Inner;
  C.Loc = D.Loc;
  addDirective(PP, D, C);
  std::optional<LoopHeader> Header;
  if (D.governsLoop()) {
    Header = expectLoop(D);
    if (!Header)
      return Rewritten::Fragment;
  }
  Lower.lower(C, Header ? &*Header : nullptr, peekStatement(PP, In));
  return Rewritten::Statement;
}

Rewritten Parser::rewriteDeclareTarget(const Directive &D) {
  if (D.is(OMPD_end_declare_target))
    File.Ranges.pop(D.Loc, "end declare target");
  else if (D.Clauses.empty() || D.is(OMPD_begin_declare_target))
    File.Ranges.push(D.Loc, "declare target");
  for (size_t I = 0, Open = 0; I < D.Clauses.size(); ++I) {
    const Token &Tok = D.Clauses[I];
    Open += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    StringRef Word = wordOf(Tok);
    if (Word.empty())
      continue;
    if (Open == 0 && !is_contained({"to", "enter", "link"}, Word))
      return refuse({Tok.getLocation(), "the clause '" + Word.str() +
                                            "' is not supported on 'omp " +
                                            D.Name + "'"});
    if (Open != 0)
      File.OnDeclareTarget(Tok);
  }
  return Rewritten::Fragment;
}

/// Without libomp a parallel region has one thread, though the program is told
/// of more for the sake of its offloaded loops.
void Parser::warnOfLoneThread(const Directive &D) {
  TokenList Body = peekStatement(PP, In);
  if (findWord(Body, "omp_get_thread_num") &&
      !findWord(Body, "omp_get_num_threads") && !findLoopDirective(PP, Body))
    warn(PP, D.Loc,
         "without '-fopenmp' this region runs on one thread, whatever "
         "'omp_get_max_threads' says");
}

Rewritten Parser::leaveToHost(const Directive &D, bool SharesData) {
  TokenList Tokens = takeDirective();
  if (SharesData) {
    File.OnMarker();
    writeFetchAll(codeAt(D.Loc));
    if (!File.HostOpenMP && D.is(OMPD_parallel))
      warnOfLoneThread(D);
  }
  if (File.HostOpenMP || D.isDeclareTarget() ||
      D.is(OMPD_simd, OMPD_threadprivate, OMPD_declare_simd,
           OMPD_declare_reduction, OMPD_declare_mapper, OMPD_declare_variant,
           OMPD_begin_declare_variant, OMPD_end_declare_variant) ||
      (D.is(OMPD_atomic) && none_of(D.Clauses, isOrdering))) {
    append_range(Out, Tokens);
    return Rewritten::Fragment;
  }
  if (!D.is(OMPD_critical, OMPD_atomic))
    return Rewritten::Fragment;
  // There is no host team, but a target loop may call this on many threads.
  File.OnMarker();
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{ @omp_lock();");
  if (D.is(OMPD_atomic))
    copy_if(Tokens, std::back_inserter(Out), std::not_fn(isOrdering));
  Copier.copyStatement();
  Code.write("@omp_unlock(); }");
  return Rewritten::Statement;
}

bool Parser::atHostLoop() {
  return In.peek().is(tok::annot_pragma_openmp) && !Lower.isInTeam() &&
         peekDirective().isHostLoop();
}

/// What the names in a host loop have against offloading it.
std::optional<Refusal> Parser::checkHostLoop(const Construct &C,
                                             TokenRange Body) {
  if (!File.FindRegion || !File.Offload)
    return std::nullopt;
  const Findings *Found = Lower.findRegion(C, Body);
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

Rewritten Parser::rewriteHostLoop(Construct C) {
  TokenList Tokens = takeDirective();
  Directive D(PP, Tokens);
  TokenList Body = peekStatement(PP, In);
  const bool HasPragma = std::exchange(C.Offloads, true);
  if (!HasPragma)
    C.Flags = GFX_CLAUSE_MAPPED | GFX_CLAUSE_HOST_LOOP;
  C.Is = Role::HostLoop;
  C.Loc = D.Loc;
  std::optional<Refusal> Why = addDirective(PP, D, C);
  if (!Why)
    Why = checkBody(Body);
  std::optional<LoopHeader> Header = peekHeader(PP, In, /*Quiet=*/true);
  if (!Why && !Header)
    Why = {D.Loc, "its start, test and step are not those of a cilk_for"};
  if (!Why && C.HasSafelen && !HasPragma)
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
    return leaveToHost(D, /*SharesData=*/File.Offload);
  }
  File.HasHostLoops = true;
  C.HoldsLoops = findLoopDirective(PP, Body);
  Lower.lower(C, &*Header, Body);
  return Rewritten::Statement;
}

Rewritten Parser::rewrite() {
  Directive D = peekDirective();
  if (Lower.isInTeam() && D.isCompute()) {
    takeDirective();
    return rewriteInner(D);
  }
  bool Implied = File.OffloadAll && !Lower.isInLoop() &&
                 !PP.getSourceManager().isInSystemHeader(D.Loc);
  if (Implied && atHostLoop())
    return rewriteHostLoop({});

  // LLVM 19 does not know the spelling target_data.
  bool Ours = D.has(OMPD_target) || D.isData() || D.isDeclareTarget() ||
              D.is(OMPD_requires, OMPD_declare_mapper) ||
              D.Name == "target_data";
  if (!File.OpenMP || !Ours)
    return leaveToHost(
        D, Implied && File.Offload &&
               is_contained({OMPD_parallel, OMPD_teams}, D.Leaves.front()));
  if (!checkSize(PP, takeDirective(), "this pragma"))
    return Rewritten::Fragment;
  if (D.isCompute() && D.Leaves.front() == OMPD_target)
    return rewriteTarget(D);
  if (D.isData())
    return rewriteData(D);
  if (D.isDeclareTarget())
    return rewriteDeclareTarget(D);
  return refuse({D.Loc, "'omp " + D.Name + "' is not supported"});
}

} // namespace gfx::openmp
