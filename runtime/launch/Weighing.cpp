// A loop with an original is weighed against libomp's threads, and not ours.
#include "runtime/launch/Weighing.h"

#include "runtime/launch/Original.h"
#include "runtime/launch/Team.h"

namespace gfx {

/// In microseconds. Beside more than this, the choice itself costs nothing.
constexpr double ShortTime = 150;

Candidate Weighing::asCandidate(const Frame &Launch) {
  const unsigned Theirs =
      Pragma.RunsOriginal ? countOpenMPThreads(Pragma.OfTeam) : 0;
  const unsigned Threads = Theirs != 0 ? Theirs : Shared.Threads.count();
  IsShort = timeOnHost(Launch, Threads) < ShortTime;
  const bool IsSample =
      IsShort && Pragma.RunsOriginal && !isWatched(Shared.Settings) &&
      (!Pragma.OfTeam || teamTicket()) && Shared.Small.isSample(State, Count);
  return {Launch, Threads, IsSample ? Shortcuts::Sampling : 1};
}

bool Weighing::beforeStart(const Frame &Launch, bool MayHold) {
  ForHost = Shared.Sides.beforeStart(asCandidate(Launch), MayHold);
  return reason();
}

bool Weighing::beforeFollowing(const Frame &Launch, const Gpu &Where) {
  if (isOptional())
    ForHost = Chooser::beforeFollowing(asCandidate(Launch), Where);
  return reason();
}

bool Weighing::choose(const Frame &Launch, Placement &Place, const Gpu &Where) {
  if (isOptional())
    ForHost = Shared.Sides.choose(asCandidate(Launch), Place, Where,
                                  Shared.Settings.ZeroCopy);
  else
    Shared.Sides.follow(Place);
  return reason();
}

Duration Weighing::stay(const Frame &Launch) {
  const double Time = timeOnHost(Launch, asCandidate(Launch).Threads);
  Stays = true;
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double, std::micro>(Time));
}

void Weighing::finish(bool OnDevice) {
  if ((Stays || OnDevice) && Count != 0)
    Shared.Small.note(State, Count, IsShort, OnDevice);
}

} // namespace gfx
