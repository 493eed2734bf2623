// A sequence of launches as a CUDA graph.
#pragma once

#include "runtime/backends/cuda/Context.h"

namespace gfx::cuda {

/// Null if the driver declines.
std::unique_ptr<Recording> recordGraph(Context &Owner,
                                       std::span<const Command> Launches);

} // namespace gfx::cuda
