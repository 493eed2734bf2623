// Decides what becomes of each OpenMP directive: it is lowered as a construct,
// left to clang, dropped, or refused.
#pragma once

#include "passes/frontend/openmp/Clauses.h"
#include "passes/frontend/teams/TeamLowering.h"

namespace gfx::openmp {

class Parser : Context {
public:
  Parser(const Context &Shared, Lowering &Lower, TeamLowering &Teams)
      : Context(Shared), Lower(Lower), Teams(Teams) {}

  /// Rewrites the directive that starts the input.
  Rewritten rewrite();

  /// Whether the input starts with a host loop that could be offloaded.
  bool atHostLoop();
  /// Rewrites that loop. \p Pragma has the clauses of any pragma above it.
  Rewritten rewriteHostLoop(const Construct &Pragma);

private:
  /// What the directives in a statement come to.
  struct Contents {
    std::optional<Refusal> Why, OnlyInTarget;
    bool NeedsTeam = false;
    /// No team can have one of its reductions.
    bool HasOpenSection = false;
    /// The first that governs a loop.
    const Token *Loop = nullptr;
    /// The names of its critical sections, with their parentheses.
    std::map<std::string, TokenRange> Criticals;
  };

  Directive peekDirective();
  Rewritten refuse(const Refusal &Why);
  std::optional<LoopHeader> expectLoop(const Directive &D);
  Rewritten rewriteAtomic(const Directive &D);
  Rewritten rewriteOutside(const Directive &D);

  // In Target.cpp.
  Rewritten rewriteTarget(const Directive &D, TokenRange Pragma);
  Rewritten lowerTarget(const Directive &D, TokenRange Pragma, Region &R,
                        bool AsTeams);
  Rewritten rewriteData(const Directive &D, TokenRange Pragma);
  std::optional<Refusal> readTarget(Directive &D, Region &R, bool OnlyTeams);
  TokenList adaptBody(Region &R);
  void waitForTasks(const Region &R, TokenRange Pragma);

  // In Inner.cpp.
  Contents inspect(TokenRange Body);
  void inspect(const Region &R, Contents &Into) const;
  Rewritten rewriteInner(const Directive &D);
  Rewritten rewriteInnerConstruct(const Directive &D);
  void lowerInTeam(Region &R, const LoopHeader *Header, TokenRange Body);
  Rewritten rewriteAllocate(const Directive &D);
  void settleSharing(const Directive &D, Region &R, TokenRange Body);
  bool isOfThread(const std::string &Name, const OuterVariable &Variable) const;
  Rewritten rewriteOrphan(const Directive &D);

  // In Host.cpp.
  void warnOfLoneThread(const Directive &D);
  Rewritten giveTicket(const Directive &D, TokenList Pragma);
  void warnOfHostLoop(const Refusal &Why);
  bool impliesOffload(const Directive &D) const;
  Rewritten rewriteForHost(const Directive &D);
  Rewritten leaveToHost(const Directive &D, bool SharesData = false);

  // In HostLoops.cpp.
  std::optional<Refusal> readHostLoop(const Directive &D, Region &R,
                                      TokenRange Body, bool HasPragma);
  std::optional<Refusal> checkHostLoop(const Region &R, TokenRange Pragma,
                                       TokenRange Body, bool HasPragma);
  void launchHostLoop(Region &R, const LoopHeader &Header, TokenRange Pragma);
  void writeOriginal(const Region &R, const LoopHeader &Header,
                     TokenRange Pragma, TokenRange Body);
  Rewritten rewriteCritical(const Directive &D);

  // In Declarations.cpp.
  Rewritten rewriteDeclaration(const Directive &D);
  void declareTarget(Directive D);
  void declareReduction(Directive D);
  void declareMapper(Directive D);
  void require(const Directive &D);

  Lowering &Lower;
  TeamLowering &Teams;
  /// The constructs of a team that are around the input, outermost first.
  llvm::SmallVector<const Region *> Enclosing;
  /// The input is the host's version of a directive that a team may also meet.
  bool IsForHost = false;
  /// The host loop that is being offloaded, and its directive.
  const Region *HostLoop = nullptr;
  TokenRange HostPragma;
};

} // namespace gfx::openmp
