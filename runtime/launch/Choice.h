// Decides where a loop runs that no pragma has sent to a device. It goes by
// sizes and by where the data is, and never by a clock, so that runs repeat.
#pragma once

#include "runtime/launch/frame/Estimate.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

struct Candidate {
  const Frame &Launch;
  unsigned Threads; ///< The host's.
  /// How many launches it stands for, since the others take a shortcut.
  unsigned Weight = 1;
};

/// Thread-safe. Each function says why the host is better, or gives null.
class Chooser {
public:
  /// Before any driver has started.
  const char *beforeStart(const Candidate &Loop, bool MayHold);
  /// Before the pointers that a kernel follows have been looked at.
  static const char *beforeFollowing(const Candidate &Loop, const Gpu &Where);
  /// Locates the parts of the placement, if that matters.
  const char *choose(const Candidate &Loop, Placement &Place, const Gpu &Where,
                     bool ZeroCopy);
  /// A pragma has sent a loop to the device. Locates its parts.
  void follow(Placement &Place);

  std::mutex Mutex; ///< Held by fork.

private:
  void keepAccount(double Gain, double Up);

  /// What the device would have saved on the loops that stayed on the host.
  double Credit = 0;
  /// What it has saved lately on the others, less the moving of their data.
  double Balance = 0;
  /// The device has been losing, so loops no longer follow their data there.
  bool HasRetreated = false;
  /// The credit that ends a retreat.
  double Wait = 0;
};

} // namespace gfx
