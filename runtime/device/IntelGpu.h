// What is true of an Intel GPU, whichever back end offers it.
#pragma once

#include "runtime/device/Device.h"

#include <filesystem>

namespace gfx {

/// Fills in its name and what Linux's driver does to long launches. IpVersion
/// is 0 if the driver does not tell.
void describeIntelGpu(DeviceInfo &Info, uint32_t DeviceId, uint32_t IpVersion,
                      const std::filesystem::path &Cards = "/sys/class/drm");

/// A group runs on one sub-slice, which makes that the compute unit.
uint32_t countSubSlices(uint32_t ExecutionUnits, uint32_t InEachSubSlice);

} // namespace gfx
