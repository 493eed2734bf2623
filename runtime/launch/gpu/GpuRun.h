// Runs one launch on a device.
#pragma once

#include "runtime/code/Variants.h"

namespace gfx {

/// Why this device cannot run this launch, or nothing if it can try.
std::optional<std::string> findObstacle(const Frame &Launch, const Gpu &Where);

/// Places the data, launches, waits and brings back what the host is owed.
/// Returns why it could not, if the data is intact; otherwise throws Error.
std::optional<std::string> runOnGpu(const Frame &Launch, Gpu &Where,
                                    GpuCode Code, bool ZeroCopy);

} // namespace gfx
