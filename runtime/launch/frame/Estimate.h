// Guesses how long a launch takes, from its sizes alone. Times are in
// microseconds.
#pragma once

#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Of starting a kernel and waiting for it.
constexpr double LaunchTime = 11;

/// What a device does in a microsecond. The default stands for any GPU.
struct Machine {
  double Instructions = 1e7, Bytes = 1e6;

  Machine() = default;
  Machine(const Frame &Launch, const Gpu &Where);
};

double timeOnHost(const Frame &Launch, unsigned Threads);
/// It includes LaunchTime, but no copies.
double timeOnDevice(const Frame &Launch, const Machine &Rates);

} // namespace gfx
