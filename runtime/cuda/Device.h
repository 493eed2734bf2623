// An NVIDIA GPU behind the device interface.
#ifndef GFX_RUNTIME_CUDA_DEVICE_H
#define GFX_RUNTIME_CUDA_DEVICE_H

#include "runtime/Device.h"
#include "runtime/cuda/Api.h"

namespace gfx::cuda {

struct Description {
  DeviceHandle Handle = 0;
  DeviceInfo Info;
  bool RegistersReadOnly = false;
};

std::unique_ptr<Device> makeDevice(const Description &Gpu);

} // namespace gfx::cuda

#endif
