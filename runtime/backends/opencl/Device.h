// An OpenCL device behind the device interface.
#pragma once

#include "runtime/backends/opencl/Api.h"
#include "runtime/device/Device.h"

#include <optional>

namespace gfx::opencl {

constexpr const char *HostPointerRoute = "CL_MEM_USE_HOST_PTR";

struct Description {
  cl_platform_id Platform = nullptr;
  cl_device_id Handle = nullptr;
  DeviceInfo Info;
  std::string BuildOptions;
  /// CL_MEM_USE_HOST_PTR is known not to copy when the address and the size are
  /// multiples of this. Zero if it may always copy.
  size_t InPlaceAlignment = 0;
  /// Larger buffers need Intel's flag for an unrestricted size.
  uint64_t UsualMaxAllocation = 0;
  /// Where allocateHost gets memory, if kernels see that at its own address.
  std::optional<UsmApi> Usm;
};

/// The devices of every platform, usable or not.
std::vector<cl_device_id> listDevices();
/// Throws Error if the device cannot run our kernels.
Description describe(cl_device_id Handle);
std::unique_ptr<Device> makeDevice(const Description &Target);

} // namespace gfx::opencl
