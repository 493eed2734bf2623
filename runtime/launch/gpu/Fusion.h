// Joins launches that keep following each other into one kernel. That saves a
// launch, and lets a consumer take its producer's results from registers.
#pragma once

#include "runtime/code/Forecast.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

class Loop;
struct ReadyLaunch;

/// Thread-safe. Joined code gives the bits that its members would, so it may
/// be used as soon as it happens to be ready.
class Fuser {
public:
  Fuser(const Options &Settings, Forecast &Expected)
      : Settings(Settings), Expected(Expected) {}

  /// Adds a launch to its device's backlog, or joins it to the last one there.
  void submit(const ReadyLaunch &Ready, Backlog::Terms Given);

private:
  using Shape = std::array<uint64_t, GFX_MAX_RANK>;

  struct Member {
    Loop *State;
    Shape Counts;
  };
  /// The launch at the end of a backlog. Its parameters are those of all its
  /// members in turn.
  struct Chain {
    void append(const ReadyLaunch &Ready);
    void clear();

    Gpu *Where = nullptr;
    uint64_t Ticket = 0;
    /// Its Loop or its Joint.
    const void *Identity = nullptr;
    uint32_t Rank = 0;
    bool IsShort = false;
    std::vector<Member> Members;
    std::vector<GfxParam> Params;
    std::vector<GfxArg> Args;
    std::vector<Footprint> Footprints;
    std::vector<Argument> Arguments;
  };
  /// One way in which a launch has followed a chain.
  struct Joint {
    double Savings = 0; ///< In microseconds, had they been joined so far.
    std::shared_ptr<Commission> Code;
  };

  bool tryJoin(const ReadyLaunch &Ready, Backlog::Terms Given);
  std::optional<uint64_t> unify(size_t First, Facts &True);
  std::optional<Shape> addShapes(Facts &True) const;
  const Variant *findCode(Joint &Seen, const Facts &True);

  const Options &Settings;
  Forecast &Expected;
  std::mutex Mutex;
  Chain Last;
  std::map<std::vector<uint64_t>, Joint> Joints;
  /// The chains that have been worth holding back for their successors.
  std::set<const void *> Awaiting;
};

} // namespace gfx
