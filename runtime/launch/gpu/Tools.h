// What the launches of a process share on their way to a GPU.
#pragma once

#include "runtime/launch/gpu/Finish.h"
#include "runtime/launch/gpu/Fusion.h"

namespace gfx {

struct GpuTools {
  const Options &Settings;
  Forecast Expected{Settings};
  Fuser Joins{Settings, Expected};
  Finishers Folds{Expected};
};

} // namespace gfx
