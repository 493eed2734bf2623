// What the launches of a process share on their way to a GPU.
#pragma once

#include "runtime/launch/gpu/Fusion.h"

namespace gfx {

struct GpuTools {
  const Options &Settings;
  Forecast Expected{Settings};
  Fuser Joins{Settings, Expected};
};

} // namespace gfx
