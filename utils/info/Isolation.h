// Keeps drivers in child processes, which they are free to crash or hang.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gfx::info {

/// Passes a line to the parent, and restarts the time limit.
using Reply = std::function<void(const std::string &)>;

struct Isolated {
  std::vector<std::string> Replies;
  /// Why the work stopped early, as "crashed: Segmentation fault".
  std::optional<std::string> Failure;
};

/// No driver works after a fork, so the caller must never start one itself.
/// What the child prints is flushed as it goes.
Isolated isolate(const std::function<void(const Reply &)> &Work);

} // namespace gfx::info
