// The directives in a region, and in the functions that one calls.
#include "passes/frontend/openmp/Defaults.h"
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/openmp/Simplify.h"
#include "passes/frontend/reader/Lookahead.h"
#include "passes/frontend/teams/Threads.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

static bool isOfTeam(const Directive &Allocate) {
  return findWord(Allocate.Clauses, "omp_pteam_mem_alloc") ||
         findWord(Allocate.Clauses, "omp_cgroup_mem_alloc");
}

void Parser::inspect(const Region &R, Contents &Into) const {
  // A count can be observed, unless those that it counts share out a loop.
  const bool CountsTeams =
      !R.TeamCounts.empty() && !R.has(AmongTeams | AmongAll);
  const bool CountsThreads = R.has(StartsThreads) &&
                             !R.has(AmongThreads | AmongAll) &&
                             !R.ThreadCounts.empty();
  Into.NeedsTeam |=
      R.NeedsTeam || CountsTeams || CountsThreads || (R.Bind == "thread");
  if (!Into.OnlyInTarget)
    Into.OnlyInTarget = R.OnlyInTarget;
  for (const LoopVariable &Variable : R.Variables)
    Into.HasOpenSection |= any_of(Variable.Name.Count, [](const Token &Tok) {
      return Tok.is(tok::identifier);
    });
}

Parser::Contents Parser::inspect(TokenRange Body) {
  Contents Found;
  for (size_t I = 0; I < Body.size(); ++I) {
    if (Body[I].isNot(tok::annot_pragma_openmp))
      continue;
    const Directive D(PP, Body.drop_front(I));
    if (D.governsLoop() && !Found.Loop)
      Found.Loop = &Body[I];
    if (D.is(OMPD_atomic) || Found.Why)
      continue;
    const Refusal Unsupported = {
        D.Loc, "'omp " + D.Name + "' is not supported in an offloaded region"};
    if (D.is(OMPD_critical)) {
      const TokenRange Name = D.Clauses.take_front(
          D.Clauses.empty() || D.Clauses[0].isNot(tok::l_paren)
              ? 0
              : unitLength(D.Clauses));
      Found.Criticals.emplace(spell(PP, Name), Name);
    } else if (!D.isCompute() && !Found.OnlyInTarget) {
      Found.OnlyInTarget = Unsupported;
    }
    if (D.isConstruct() && !D.has(OMPD_target)) {
      Region Inner;
      Found.Why = addDirective(File, D, Inner);
      // A loop directive directly below is as good as combined with this one.
      if (const TokenRange Next =
              Body.drop_front(I).drop_until([](const Token &Tok) {
                return Tok.is(tok::annot_pragma_openmp_end);
              });
          D.is(OMPD_parallel) && Next.size() > 1 &&
          Next[1].is(tok::annot_pragma_openmp))
        Inner.Levels |= Directive(PP, Next.drop_front()).levels();
      inspect(Inner, Found);
    } else if (D.is(OMPD_barrier) || (D.is(OMPD_allocate) && isOfTeam(D))) {
      Found.NeedsTeam = true;
    } else if (!D.is(OMPD_section, OMPD_flush, OMPD_allocate)) {
      Found.Why = Unsupported;
    }
  }
  return Found;
}

/// Whether the threads that may meet a task each have their own \p Name.
bool Parser::isOfThread(const std::string &Name,
                        const OuterVariable &Variable) const {
  for (const Region *Around : reverse(Enclosing)) {
    if (any_of(Around->Privates,
               [&](const Private &Own) { return wordOf(Own.Name) == Name; }) ||
        any_of(Around->Variables, [&](const LoopVariable &Own) {
          return spell(PP, Own.Name.Base) == Name;
        }))
      return true;
    if (!Around->has(StartsThreads) && Around->Is != Role::Target)
      continue;
    const Findings *Found = Lower.findRegion(*Around);
    if (!Found || !Found->Outer.contains(Name))
      return !Variable.IsStatic;
    // A target's own copy of a scalar is shared only by a team that it starts.
    return !Around->has(StartsThreads) &&
           Variable.Kind != Category::Aggregate && !Around->MapsScalars &&
           none_of(Around->Mapped,
                   [&](TokenRange Kept) { return spell(PP, Kept) == Name; });
  }
  return !Variable.IsStatic;
}

/// A task runs at once, so all that is left of it are its variables.
void Parser::settleSharing(const Directive &D, Region &R, TokenRange Body) {
  const bool IsTask =
      (D.has(OMPD_task) || D.has(OMPD_taskloop)) && !D.has(OMPD_parallel);
  if (std::optional<LoopHeader> Header =
          D.has(OMPD_taskloop) ? expectLoop(D) : std::nullopt;
      Header && !Header->Declares &&
      R.Listed.insert(wordOf(*Header->Variable).str()).second)
    R.Privates.push_back({*Header->Variable, /*Initialized=*/true,
                          /*Single=*/false, /*OfTeam=*/false});
  if (!IsTask && !R.Default.ends_with("private"))
    return;
  if (const Findings *Found = Lower.findRegion(R))
    applyDefault(R, *Found, Body,
                 [&](const std::string &Name, const OuterVariable &Variable) {
                   return IsTask && isOfThread(Name, Variable);
                 });
  else if (File.FindRegion &&
           (Enclosing.empty() || Enclosing[0]->Is != Role::Target))
    fail(PP, D.Loc,
         "tasks and 'default(private)' are supported in a target region, but "
         "not in a function that it calls");
}

void Parser::lowerInTeam(Region &R, const LoopHeader *Header, TokenRange Body) {
  if (R.has(AmongAll) && !R.has(StartsTeams | StartsThreads) && !R.Bind.empty())
    R.Levels = R.Bind == "thread" ? InVectors
               : R.Bind == "parallel"
                   ? AmongThreads
                   : AmongTeams | StartsThreads | AmongThreads;
  Enclosing.push_back(&R);
  Teams.lower(R, Header, Body);
  Enclosing.pop_back();
}

Rewritten Parser::rewriteInnerConstruct(const Directive &D) {
  const TokenList Body = peekStatement(PP, In);
  Region R;
  R.Is = Role::Inner;
  R.Loc = D.Loc;
  // If a host loop around it stays on the host, this one gets its turn.
  R.Key = regionKey(PP,
                    Teams.isActive()   ? InnerPrefix
                    : D.isSharedLoop() ? SharedPrefix
                                       : HostPrefix,
                    D.Loc, Body);
  addDirective(File, D, R);
  const std::optional<LoopHeader> Header =
      D.governsLoop() ? expectLoop(D) : std::nullopt;
  if (D.governsLoop() && !Header)
    return Rewritten::Fragment;
  if (!Teams.isActive()) {
    Lower.lower(R, Header ? &*Header : nullptr, Body);
    return Rewritten::Statement;
  }
  // Only a target starts teams.
  R.Levels &= ~StartsTeams;
  settleSharing(D, R, Body);
  lowerInTeam(R, Header ? &*Header : nullptr, Body);
  return Rewritten::Statement;
}

/// A variable is as shared as its place makes it, whatever its memory.
Rewritten Parser::rewriteAllocate(const Directive &D) {
  if (const Token *Align = findWord(D.Clauses, "align"))
    return refuse(
        {Align->getLocation(),
         "'align' is not supported on 'omp allocate' in an offloaded region"});
  if (isOfTeam(D))
    for (const Token &Name : D.Clauses.take_front(unitLength(D.Clauses)))
      if (Name.is(tok::identifier))
        Teams.lowerTeamVariable(Name);
  return Rewritten::Fragment;
}

/// For a directive that inspect has accepted.
Rewritten Parser::rewriteInner(const Directive &D) {
  takeDirective(In);
  if (D.is(OMPD_critical) && HostLoop && !Teams.isActive())
    return rewriteCritical(D);
  if (D.isConstruct())
    return rewriteInnerConstruct(D);
  if (D.is(OMPD_allocate))
    return rewriteAllocate(D);
  if (D.is(OMPD_section)) {
    Teams.lowerSection(D.Loc);
    return Rewritten::Fragment;
  }
  if (D.is(OMPD_barrier))
    Teams.lowerBarrier(D.Loc);
  else
    codeAt(D.Loc).write(fence());
  return Rewritten::Statement;
}

/// Outside any region, a directive is the host's. If the survey has seen that a
/// team may call its function, it gets a second version for that.
Rewritten Parser::rewriteOrphan(const Directive &D) {
  const bool IsTask =
      D.has(OMPD_task) || D.has(OMPD_taskloop) || D.has(OMPD_taskgroup);
  if (IsForHost || IsTask || D.is(OMPD_simd) || D.has(OMPD_teams) ||
      !(D.isConstruct() || D.is(OMPD_barrier, OMPD_flush, OMPD_metadirective) ||
        (D.is(OMPD_ordered) && !D.isStandalone())) ||
      PP.getSourceManager().isInSystemHeader(D.Loc))
    return rewriteForHost(D);
  const bool IsAlone = D.isStandalone() || (D.is(OMPD_metadirective) &&
                                            hasStandaloneVariant(PP, D));
  const std::string Key = regionKey(PP, OrphanPrefix, D.Loc, {});
  CodeBuilder Code = codeAt(D.Loc);
  if (!File.FindRegion)
    Code.bindText("key", quote(Key))
        .write(IsAlone ? "{ (void)$key; }" : "if ((void)$key, 0) {} else");
  const Findings *Found = File.FindRegion ? File.FindRegion(Key) : nullptr;
  if (!Found)
    return rewriteForHost(D);

  const TokenList Pragma = takeDirective(In),
                  Body = IsAlone ? TokenList() : takeStatement(PP, In);
  const TokenRange Block = Code.bind("pragma", Pragma)
                               .bind("body", Body)
                               .tokens("{ $pragma $body }");
  In.putBack(Block);
  simplifyStatement(*this, OMPD_target);
  const TokenList ForTeam = takeStatement(PP, In);
  std::optional<Refusal> Why = inspect(ForTeam).Why;
  if (!Why && !canRepeat(Body))
    Why = {D.Loc, "a team may call this function, so the statement of this "
                  "directive cannot have a label or a static variable"};
  auto Copy = [&](TokenRange Tokens, bool OnHost) {
    SaveAndRestore Side(IsForHost, OnHost);
    In.putBack(Tokens);
    Copier.copyGroup();
  };
  if (Why && Found->NeedsTeam)
    refuse(*Why);
  if (Why)
    Copy(Block, true);
  else
    Teams.lowerBothWays(
        D.Loc, [&] { Copy(ForTeam, false); }, [&] { Copy(Block, true); });
  return Rewritten::Statement;
}

} // namespace gfx::openmp
