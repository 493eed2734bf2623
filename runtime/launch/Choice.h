// Decides where a loop runs that no pragma has sent to a device. It goes by
// sizes and by where the data is, and never by a clock, so that runs repeat.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// An estimate in microseconds.
double timeOnHost(const Frame &Launch, unsigned Threads);

/// Thread-safe. Each function says why the host is better, or gives null.
class Chooser {
public:
  /// Before any driver has started.
  const char *beforeStart(const Frame &Launch, unsigned Threads, bool MayHold);
  /// Before the pointers that a kernel follows have been looked at.
  static const char *beforeFollowing(const Frame &Launch, unsigned Threads,
                                     const Gpu &Where);
  /// The parts of the placement must have been located.
  const char *choose(const Frame &Launch, unsigned Threads,
                     const Placement &Place, const Gpu &Where, bool ZeroCopy);

  std::mutex Mutex; ///< Held by fork.

private:
  /// What the device would have saved since data last moved there for that, and
  /// what it has lost lately.
  double Credit = 0, Debt = 0;
  /// Of all such moves together, and what the latest was expected to cost.
  Stay Moves;
  double LatestMove = 0;
};

} // namespace gfx
