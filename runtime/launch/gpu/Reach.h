// Whether a device has what a launch needs, and can reach its memory.
#pragma once

#include "runtime/data/Svm.h"
#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// For a kernel that needs host addresses: an argument for each pointer
/// parameter, if the device reaches all that the kernel can; else nothing.
/// Makes the host's copy of everything current.
std::span<const Argument> argumentsInPlace(SvmHeap &Svm, const Frame &Launch,
                                           Gpu &Where, bool ZeroCopy);

/// Why this device cannot run this launch, or nothing if it can try.
std::optional<std::string>
findObstacle(const Frame &Launch, const Placement &Place, const Gpu &Where);

} // namespace gfx
