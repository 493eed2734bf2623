// While a kernel's results stay on the device, the host can tell whether it has
// run only by a clock. Under a Hold, the compiler has put a wait before each
// clock. Elsewhere the C library's clocks wait, but nothing can stop unknown
// code from reading the processor's own counter, so little is left running.
//
// A loop's first launch runs alone. That shows how far its estimates can be
// trusted, and pins most faults on the right loop.
//
// Neither holds for a launch whose program has promised to wait for it.
#include "runtime/launch/gpu/RunAhead.h"

#include "runtime/launch/gpu/Fusion.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/threads/Thread.h"

namespace gfx {
namespace {

/// In microseconds, as all here.
constexpr double MostUnannounced = 4000;
constexpr double LongestShort = 16;

thread_local bool HasLeftWork = false;

/// Whether the host has no part in the launch once it has been submitted.
bool isSelfContained(const ReadyLaunch &Ready) {
  const Frame &Launch = Ready.Launch;
  // The host may touch the heap without a word.
  if (!Ready.Settings.RunAhead || Launch.Spent.Timed ||
      Launch.Spent.ReadsHost ||
      (Launch.reducesOrLogs() && Ready.Finishes.empty()) || InsideTask ||
      !Ready.Place.Parts.empty() || !Ready.Place.InPlace.empty())
    return false;
  for (size_t I = 0; I < Ready.Uses.size(); ++I)
    if (Range *Home = Ready.Uses[I].Home;
        Home && (Home->Copy.isPinned() ||
                 !Home->Copy.isResident(Launch.Footprints[I].Written)))
      return false;
  return true;
}

/// Another library may be given memory whose address the program knows.
bool mayOutlastCall(const ReadyLaunch &Ready) {
  return Ready.Settings.ClocksWait &&
         std::ranges::none_of(Ready.Uses, [](const Use &Wanted) {
           return Wanted.Home && Wanted.Home->Copy.isPublished();
         });
}

} // namespace

bool ReadyLaunch::isShort() const {
  const double Slowness = State.Slowness;
  return Estimate * (Slowness == 0 ? 1 : std::min(Slowness, 1.0)) <=
         LaunchTime + LongestShort;
}

void ReadyLaunch::submitFinishes(bool MayLinger) const {
  try {
    for (const Command &Each : Finishes)
      Where.Ahead.add(Each, {&State.where(), 0, 0, MayLinger});
  } catch (const Error &Problem) {
    Where.abandon(Problem.what());
    throw;
  }
}

bool tryRunAhead(const ReadyLaunch &Ready, Fuser &Joins) {
  // Small tests have few launches to spare.
  const bool IsAsync = Ready.Launch.Pragma.TargetFlags & GFX_CLAUSE_ASYNC;
  const double Measured = Ready.State.Slowness;
  const double Slowness =
      Ready.Settings.ForceHeavy || (IsAsync && Measured == 0) ? 1 : Measured;
  if (Slowness == 0 || !isSelfContained(Ready))
    return false;
  const double Time = std::max(Ready.Estimate * Slowness - LaunchTime, 1.0);
  const bool IsFree =
      IsAsync || (mayOutlastCall(Ready) &&
                  Ready.Where.Ahead.unannounced() + Time <= MostUnannounced);
  if (!IsFree && !Ready.Place.Held)
    return false;
  if (!IsFree)
    Ready.Place.Held->noteRunning();
  HasLeftWork = true;
  const bool MayLinger = Ready.Where.info().Replays && Ready.isShort() &&
                         !Ready.Where.Ahead.isLikelyAlone(&Ready.State.where());
  Joins.submit(Ready, {&Ready.State.where(), Ready.Launch.work(),
                       IsFree ? Time : 0, MayLinger});
  Ready.submitFinishes(MayLinger);
  return true;
}

Attendance::Attendance(const ReadyLaunch &Ready) : Ready(Ready) {
  const bool Measures = isSelfContained(Ready);
  if (Measures || !Ready.State.hasRunOnDevice())
    Ready.Where.settle();
  if (Measures)
    Start = std::chrono::steady_clock::now();
}

void Attendance::finish() const {
  if (!Start)
    return;
  const std::chrono::duration<double, std::micro> Taken =
      std::chrono::steady_clock::now() - *Start;
  Ready.State.Slowness = Taken.count() / Ready.Estimate;
}

bool hasRunAhead() { return HasLeftWork; }

} // namespace gfx
