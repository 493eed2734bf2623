// Lets a kernel follow pointers in memory on a device that does not reach all
// of the host's, or beside values that it keeps in registers.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// Lists in Place.Parts all that the kernel can come to. Returns false, with
/// none listed, if that cannot be told or has such a value in it. The host's
/// copy of everything must be current.
bool followPointers(const Frame &Launch, Placement &Place, const Gpu &Where);

/// Makes the device reach those parts, and sets Place.InPlace if it does.
void reachParts(const Frame &Launch, Placement &Place, Gpu &Where);

} // namespace gfx
