// Whether a device has what a launch needs, and can reach its memory.
#pragma once

#include "runtime/data/Svm.h"
#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// Why this device cannot run this launch, or nothing if it can try.
std::optional<std::string> findObstacle(const Frame &Launch, const Gpu &Where);

/// For a kernel that needs host addresses: sets Place.InPlace if the device can
/// be made to reach all that the kernel can, or says why not. Makes the host's
/// copy of everything current.
std::optional<std::string> placeInPlace(SvmHeap &Svm, const Frame &Launch,
                                        Placement &Place, Gpu &Where,
                                        const Options &Settings);

} // namespace gfx
