// Lowers the constructs of a region that needs real teams and threads.
//
//   target teams {               for (k = __gfx_loop(1, teams); ...) {
//     float tile[64];              __gfx_team(BeginTeam, k, teams, ...);
//     parallel {          ==>      float tile[64];
//       ...                        for (k = __gfx_loop(0, size); ...) {
//       barrier                      __gfx_team(BeginThread, k, size);
//     }                              ... __gfx_team(Barrier);
//   }                            } }
//
// All else is plain code that asks for the number of its thread and its team.
#pragma once

#include "passes/frontend/construct/Lowering.h"
#include "llvm/ADT/StringSet.h"

namespace gfx {

class SharedLoop;

class TeamLowering : Context {
public:
  TeamLowering(const Context &Shared, Lowering &Lower)
      : Context(Shared), Shared(Shared), Lower(Lower) {}

  /// As Lowering::lower, for a target or for a construct inside one.
  void lower(Construct C, const LoopHeader *Header, TokenRange Body);
  /// Starts the next section of the construct that is being lowered.
  void lowerSection(SourceLocation Loc);
  void lowerBarrier(SourceLocation Loc);
  /// Gives each team its own copy of \p Name, if that is a static variable.
  void lowerTeamVariable(const Token &Name);

  /// For a function that a team may call: \p InTeam writes the statement that
  /// it runs then, and \p Otherwise the one that it runs for the host.
  void lowerBothWays(SourceLocation Loc, llvm::function_ref<void()> InTeam,
                     llvm::function_ref<void()> Otherwise);

  /// Whether the input is code that a team runs.
  bool isActive() const { return Here != Place::Outside; }

private:
  /// Who runs the input.
  enum class Place {
    Outside,
    Teams,   ///< The first thread of every team.
    Serial,  ///< The first thread of a team, for that team alone.
    Threads, ///< All the threads of a team.
    Divided, ///< Some thread, for itself.
    Unknown  ///< Whoever calls this function.
  };

  void bindLoop(Construct &C) const;
  void launch(const Construct &C, const SharedLoop *Loop, TokenRange Body);
  void countTeams(CodeBuilder Code, const Construct &C, const SharedLoop *Loop);
  void updateOriginals(const Construct &C, GfxClauseKind Kind);
  void writeThreads(const Construct &C, const SharedLoop *Loop);
  void writeWork(const Construct &C, const SharedLoop *Loop);
  void writeStatement(const Construct &C, const SharedLoop *Loop);

  const Context &Shared;
  Lowering &Lower;
  Place Here = Place::Outside;
  bool InSections = false;
  /// The variables that the teams of this target share, if it starts some.
  llvm::StringSet<> OfAllTeams;
  unsigned Names = 0;
};

} // namespace gfx
