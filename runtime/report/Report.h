// What the runtime tells the user: log lines, fatal errors and costs.
#pragma once

#include "runtime/report/Trace.h"

#include <chrono>
#include <cstdint>
#include <string>

namespace gfx {

/// How the reason for a fallback starts on a machine that has no GPU.
constexpr const char *NoGpuFound = "no GPU was found";

using Duration = std::chrono::steady_clock::duration;

/// What one launch, or all those of a loop, have cost.
struct Costs {
  bool Timed = isTracing(); ///< Whether to read the clock at all.
  uint64_t Launches = 0;
  uint64_t Fallbacks = 0;
  uint64_t BytesUp = 0;
  uint64_t BytesDown = 0;
  /// Of the shared heap: what the host had taken back since an earlier launch.
  uint64_t BytesTakenBack = 0;
  uint64_t Pieces = 0; ///< Of one launch, if it was split.
  /// An upload of one launch may still be reading the host's memory.
  bool ReadsHost = false;
  bool LackedMemory = false; ///< That is why one launch fell back.
  Duration Compile{};
  Duration Transfer{};
  Duration Kernel{};
  Duration Migration{}; ///< The shared heap's part of Transfer.
  Duration OnHost{}; ///< An estimate, if a loop that wanted a GPU stayed there.

  Costs &operator+=(const Costs &Other);
  /// For the log: "up=N down=N".
  std::string describeBytes() const;
};

/// Adds its own lifetime to one of the times, and to the trace.
class Stopwatch {
public:
  Stopwatch(Costs &Spent, Duration Costs::*Which) : Spent(Spent), Which(Which) {
    if (Spent.Timed)
      start();
  }
  Stopwatch(const Stopwatch &) = delete;
  Stopwatch &operator=(const Stopwatch &) = delete;
  ~Stopwatch() {
    if (Spent.Timed)
      finish();
  }

private:
  void start();
  void finish();

  Costs &Spent;
  Duration Costs::*Which;
  Instant Start;
  uint64_t UpBefore = 0;
  uint64_t DownBefore = 0;
};

/// Writes "gfx: " and a line to standard error.
void say(const std::string &Line);

/// The log's line for data that has moved without a launch.
void sayTransfer(const std::string &Where, const std::string &Device,
                 const Costs &Spent);

/// Ends the program with status 1. Where may be empty.
[[noreturn]] void stop(const std::string &Where, const std::string &Why);

} // namespace gfx
