// Runs one launch on a device.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"
#include "runtime/launch/gpu/Tools.h"

namespace gfx {

/// All that one launch runs.
struct GpuCode {
  const Variant *Main;
  const Variant *Last; ///< For the last piece, if there are pieces.
};

/// Throws an Error that says why the device has none.
GpuCode findLaunchCode(GpuTools &Tools, Loop &State, const Frame &Launch,
                       const Pieces *Split, Gpu &Where);

/// Places the data, launches, and brings back what the host is owed.
/// Returns why it could not, if the data is intact; otherwise throws Error.
std::optional<std::string> runOnGpu(GpuTools &Tools, Loop &State,
                                    const Frame &Launch, const Placement &Place,
                                    Gpu &Where, GpuCode Code);

} // namespace gfx
