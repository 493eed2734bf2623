// A Level Zero GPU behind the device interface.
#pragma once

#include "runtime/backends/level_zero/Imports.h"
#include "runtime/device/Device.h"

namespace gfx::level_zero {

enum class PinRoute { SystemUsm, Memmap, Import };

struct Description {
  ze_driver_handle_t Driver = nullptr;
  ze_device_handle_t Handle = nullptr;
  DeviceInfo Info;
  /// The third number of an Intel release: 26918 in 23.30.26918.15. It is 0 if
  /// whoever built the driver has not set it.
  std::optional<uint32_t> IntelBuild;
  uint32_t ComputeGroup = 0; ///< The engines of the main stream.
  uint32_t CopyGroup = 0;    ///< Those of the other streams.
  /// Larger allocations must ask for relaxed limits.
  uint64_t UsualMaxAllocation = 0;
  std::vector<PinRoute> Routes; ///< What the driver offers, best first.
  /// Those that its version rules out, and why.
  std::vector<std::string> RuledOut;
  bool TrustsRoutes = false; ///< Use the first without a trial.
  std::optional<ImportApi> ImportCalls;
};

std::unique_ptr<Device> makeDevice(const Description &Gpu);

} // namespace gfx::level_zero
