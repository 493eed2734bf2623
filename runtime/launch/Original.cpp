// This is on the path of every small OpenMP loop, so it takes no lock.
#include "runtime/launch/Original.h"

#include "runtime/launch/Team.h"
#include "runtime/support/Cancellation.h"
#include "runtime/support/Version.h"

namespace gfx {
namespace {

bool hasNoDevice(const Options &Settings) {
  return Settings.CpuBackup && !isWatched(Settings) &&
         !mayHaveDevice(Settings.Backend);
}

bool takesShortcut(Runtime &Shared, const GfxRegion &Region, uint64_t Count,
                   bool OfTeam) {
  const Loop *State = Shared.knownStateOf(Region);
  if (!State)
    return false;
  if (!OfTeam) {
    const Ticket Own = takeTicket(Shared);
    return Own.Uses > 1 && Shortcuts::isOpen(*State, Count, Own.Date);
  }
  Ticket *Common = teamTicket();
  if (!Common || Common->Uses == 0 ||
      !Shortcuts::isOpen(*State, Count, Common->Date))
    return false;
  --Common->Uses;
  return true;
}

} // namespace

/// Only a forced or verified CPU has ours.
bool prefersOriginal(const Options &Settings, const GfxRegion &Region,
                     bool OfTeam) {
  const bool WantsOurs =
      Settings.Verify || (!Settings.CpuBackup && Settings.Backend == "cpu");
  return !WantsOurs || OfTeam || Region.Imports;
}

bool isWatched(const Options &Settings) {
  return Settings.Log || Settings.ShowTime || isTracing();
}

Ticket takeTicket(const Runtime &Shared) {
  return isWatched(Shared.Settings) ? Ticket{} : Shared.Small.takeTicket();
}

bool leaveAtOnce(Runtime &Shared, const GfxRegion &Region,
                 std::span<const GfxClause> List, uint64_t Count,
                 int (*HasOneThread)()) {
  if (!AbiVersions.accept(Region.Version))
    return false;
  const auto Clause =
      std::ranges::find(List, GFX_CLAUSE_ORIGINAL, &GfxClause::Kind);
  if (Clause == List.end())
    return false;
  *static_cast<int *>(pointerTo(addressOf(Clause->Base))) = 1;
  const bool OfTeam = Clause->Count == 1;
  if (prefersOriginal(Shared.Settings, Region, OfTeam) &&
      (takesShortcut(Shared, Region, Count, OfTeam) ||
       hasNoDevice(Shared.Settings)))
    return true;
  if (OfTeam ? hasTeam() : !HasOneThread())
    return false;
  if (Shared.Settings.Log) {
    PostponeCancel Postponed;
    say(locate(Region) + ": stays on the host: its team has one thread");
    say(locate(Region) + ": device=cpu code=openmp");
  }
  return true;
}

} // namespace gfx
