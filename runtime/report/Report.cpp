// Adds up costs, and writes to standard error.
#include "runtime/report/Report.h"

#include "runtime/support/Cancellation.h"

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
  Migration += Other.Migration;
  BytesTakenBack += Other.BytesTakenBack;
  OnHost += Other.OnHost;
  return *this;
}

std::string Costs::describeBytes() const {
  return "up=" + std::to_string(BytesUp) + " down=" + std::to_string(BytesDown);
}

void Stopwatch::start() {
  UpBefore = Spent.BytesUp;
  DownBefore = Spent.BytesDown;
  Start = std::chrono::steady_clock::now();
}

void Stopwatch::finish() {
  Instant End = std::chrono::steady_clock::now();
  Spent.*Which += End - Start;
  const char *Kind = Which == &Costs::Compile    ? "compile"
                     : Which == &Costs::Transfer ? "transfer"
                                                 : "kernel";
  if (isTracing())
    trace({Kind, Start, End, Spent.BytesUp - UpBefore,
           Spent.BytesDown - DownBefore, ""});
}

void say(const std::string &Line) {
  PostponeCancel Postponed;
  std::fprintf(stderr, "gfx: %s\n", Line.c_str());
}

void sayTransfer(const std::string &Where, const std::string &Device,
                 const Costs &Spent) {
  say(Where + ": transfer device=" + Device + " " + Spent.describeBytes());
}

void stop(const std::string &Where, const std::string &Why) {
  PostponeCancel Postponed;
  std::fflush(stdout);
  say((Where.empty() ? "" : Where + ": ") + "error: " + Why);
  if (Instant Now = std::chrono::steady_clock::now(); isTracing())
    trace({"error", Now, Now, 0, 0, (Where.empty() ? "" : Where + ": ") + Why});
  // Other threads may be running, and destructors would see lost data.
  std::fflush(nullptr);
  std::_Exit(1);
}

} // namespace gfx
