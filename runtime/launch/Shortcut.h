// Lets a loop that has proved too small for a GPU go straight to libomp. To
// look at it again would cost a good part of its own time, and more in a team.
//
// All threads of a team must take the shortcut, or none. So a verdict has a
// date, and counts only for a ticket that is no older. The threads share the
// ticket that was taken before their region began, or at their last meeting.
#pragma once

#include "runtime/code/Loop.h"

namespace gfx {

struct Ticket {
  uint32_t Date : 24;
  uint32_t Uses : 8; ///< How many more launches may take the shortcut.
};

/// Thread-safe.
class Shortcuts {
public:
  /// About one launch in so many is looked at, so that a loop that grows is
  /// noticed.
  static constexpr unsigned Sampling = 128;

  /// It has no uses while launches go to a device.
  Ticket takeTicket() const;
  static bool isOpen(const Loop &State, uint64_t Count, uint32_t Date);
  /// Whether this launch is a sample of many that take the shortcut.
  bool isSample(const Loop &State, uint64_t Count) const {
    return isIdle() && isOpen(State, Count, Clock);
  }

  /// After a launch that has not taken it.
  void note(Loop &State, uint64_t Count, bool IsSmall, bool OnDevice);

  std::mutex Mutex; ///< Held by fork.

private:
  /// After so many launches on the host, what is on the device no longer draws
  /// small loops there.
  static constexpr uint32_t LongCalm = 256;

  bool isIdle() const { return Calm >= LongCalm; }

  std::atomic<uint32_t> Clock = 1;
  std::atomic<uint32_t> Calm = LongCalm;
};

} // namespace gfx
