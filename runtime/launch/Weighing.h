// Takes one launch through the Chooser, and tells the shortcuts what came of
// it.
#pragma once

#include "runtime/launch/Runtime.h"

namespace gfx {

class Weighing {
public:
  Weighing(Runtime &Shared, Loop &State, const Clauses &Pragma, uint64_t Count)
      : Shared(Shared), State(State), Pragma(Pragma), Count(Count) {}

  /// Whether it is for us to judge if the GPU is the better place.
  bool isOptional() const {
    return Pragma.Optional && Shared.Settings.CpuBackup && !Pragma.Mandatory;
  }
  // These are the Chooser's steps. Each returns whether the host is better.
  bool beforeStart(const Frame &Launch, bool MayHold);
  bool beforeFollowing(const Frame &Launch, const Gpu &Where);
  bool choose(const Frame &Launch, Placement &Place, const Gpu &Where);
  /// Null unless the host is better.
  const char *reason() const { return ForHost; }

  /// The loop has wanted a GPU, and is to run on the host. Returns an estimate
  /// of its time there.
  Duration stay(const Frame &Launch);
  void finish(bool OnDevice);

private:
  Candidate asCandidate(const Frame &Launch);

  Runtime &Shared;
  Loop &State;
  const Clauses &Pragma;
  const uint64_t Count;
  const char *ForHost = nullptr;
  bool Stays = false;
  bool IsShort = false;
};

} // namespace gfx
