// An NVIDIA GPU behind the device interface.
#pragma once

#include "runtime/backends/cuda/Api.h"
#include "runtime/device/Device.h"

namespace gfx::cuda {

struct Description {
  DeviceHandle Handle = 0;
  DeviceInfo Info;
  bool RegistersReadOnly = false;
  bool RegisteredKeepsAddress = false;
};

std::unique_ptr<Device> makeDevice(const Description &Gpu);

} // namespace gfx::cuda
