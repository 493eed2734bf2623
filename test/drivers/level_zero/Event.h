// Events, and the commands that signal them. A command runs as late as it may:
// when the host waits for it, or for one that follows it. So a missing wait
// gives a wrong answer every time.
#pragma once

#include "test/drivers/level_zero/Object.h"

#include <optional>
#include <vector>

namespace gfx::test_driver {

struct Event;

struct Command {
  std::function<void()> Run;
  std::vector<Event *> After;
  /// The Uses of everything that must live until it has run.
  std::vector<unsigned *> Holds;
  /// In nanoseconds of a clock that only waits advance.
  uint64_t Time = 0;
  uint64_t Ends = 0;
  bool IsCancelled = false;
};

struct Event : Object {
  explicit Event(const Object &Pool) : Object("event", &Pool) {}

  void schedule(Command Work);

  uint32_t Index = 0;
  bool HostMayWait = false;
  bool Signalled = false;
  std::optional<Command> Pending;
};

} // namespace gfx::test_driver
