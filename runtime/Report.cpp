// Formats everything that the runtime writes to standard error.
#include "runtime/Report.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace gfx {

Costs &Costs::operator+=(const Costs &Other) {
  Launches += Other.Launches;
  Fallbacks += Other.Fallbacks;
  BytesUp += Other.BytesUp;
  BytesDown += Other.BytesDown;
  Compile += Other.Compile;
  Transfer += Other.Transfer;
  Kernel += Other.Kernel;
  return *this;
}

void say(const std::string &Line) {
  std::fprintf(stderr, "gfx: %s\n", Line.c_str());
}

void stop(const std::string &Where, const std::string &Why) {
  std::fflush(stdout);
  say((Where.empty() ? "" : Where + ": ") + "error: " + Why);
  // Other threads may be running, and destructors would see lost data.
  std::fflush(nullptr);
  std::_Exit(1);
}

void printTableHeading() {
  std::fprintf(stderr, "gfx: %-12s %9s %11s %11s %11s %12s %12s %9s  %s\n",
               "device", "launches", "compile-ms", "transfer-ms", "kernel-ms",
               "bytes-up", "bytes-down", "fallbacks", "loop");
}

void printTableRow(const std::string &Where, const std::string &Device,
                   const Costs &Spent, const std::string &FallbackReason) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  std::string Loop =
      FallbackReason.empty() ? Where : Where + " (" + FallbackReason + ")";
  std::fprintf(
      stderr,
      "gfx: %-12s %9" PRIu64 " %11.3f %11.3f %11.3f %12" PRIu64 " %12" PRIu64
      " %9" PRIu64 "  %s\n",
      Device.c_str(), Spent.Launches, Milliseconds(Spent.Compile).count(),
      Milliseconds(Spent.Transfer).count(), Milliseconds(Spent.Kernel).count(),
      Spent.BytesUp, Spent.BytesDown, Spent.Fallbacks, Loop.c_str());
}

} // namespace gfx
