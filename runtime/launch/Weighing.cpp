// A loop with an original is weighed against libomp's threads, and not ours.
#include "runtime/launch/Weighing.h"

#include "runtime/launch/Original.h"
#include "runtime/launch/Team.h"

namespace gfx {

Candidate Weighing::asCandidate(const Frame &Launch) const {
  const unsigned Theirs =
      Pragma.RunsOriginal ? countOpenMPThreads(Pragma.OfTeam) : 0;
  const bool IsSample = Pragma.RunsOriginal && !isWatched(Shared.Settings) &&
                        (!Pragma.OfTeam || teamTicket()) &&
                        Shared.Small.isSample(State, Count);
  return {Launch, Theirs != 0 ? Theirs : Shared.Threads.count(),
          IsSample ? Shortcuts::Sampling : 1};
}

bool Weighing::beforeStart(const Frame &Launch, bool MayHold) {
  Made = Shared.Sides.beforeStart(asCandidate(Launch), MayHold);
  return reason();
}

bool Weighing::beforeFollowing(const Frame &Launch, const Gpu &Where) {
  if (isOptional())
    Made = Chooser::beforeFollowing(asCandidate(Launch), Where);
  return reason();
}

bool Weighing::choose(const Frame &Launch, Placement &Place, const Gpu &Where) {
  if (isOptional())
    Made = Shared.Sides.choose(asCandidate(Launch), Place, Where,
                               Shared.Settings.ZeroCopy);
  else
    Shared.Sides.follow(Place);
  return reason();
}

Duration Weighing::stay(const Frame &Launch) {
  const double Time = timeOnHost(Launch, asCandidate(Launch).Threads);
  Stays = true;
  // It will most likely fall back again.
  if (!reason())
    Made.IsSmall = Time < ShortTime;
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double, std::micro>(Time));
}

void Weighing::finish(bool OnDevice) {
  if ((Stays || OnDevice) && Count != 0)
    Shared.Small.note(State, Count, Made.IsSmall, OnDevice);
}

} // namespace gfx
