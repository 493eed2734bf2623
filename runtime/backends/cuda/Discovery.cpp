// Finds NVIDIA GPUs and reads what they can do.
#include "runtime/backends/Backends.h"
#include "runtime/backends/cuda/Device.h"

#include <dlfcn.h>

namespace gfx::cuda {

static int query(DeviceHandle Gpu, Attribute Which) {
  int Value = 0;
  GFX_CUDA(cuDeviceGetAttribute, &Value, Which, Gpu);
  return Value;
}

static void readIdentity(DeviceHandle Gpu, DeviceInfo &Info) {
  std::array<char, 256> Name{};
  GFX_CUDA(cuDeviceGetName, Name.data(), Name.size() - 1, Gpu);
  int DriverVersion = 0;
  GFX_CUDA(cuDriverGetVersion, &DriverVersion);

  Info.Backend = "cuda";
  Info.BuffersHaveAddresses = true;
  Info.Replays = api().HasGraphs;
  Info.Name = Name.data();
  Info.Target = "sm_" + std::to_string(query(Gpu, Attribute::CapabilityMajor)) +
                std::to_string(query(Gpu, Attribute::CapabilityMinor));
  Info.Architecture = Info.Target;
  Info.DriverVersion = "CUDA " + std::to_string(DriverVersion / 1000) + "." +
                       std::to_string(DriverVersion % 1000 / 10);
  Info.Identity = "cuda|" + Info.Name + "|" + Info.Target + "|" +
                  std::to_string(DriverVersion);
}

static void readLimits(DeviceHandle Gpu, DeviceInfo &Info) {
  size_t Memory = 0;
  GFX_CUDA(cuDeviceTotalMem, &Memory, Gpu);
  Info.IsGpu = Info.Fp64 = Info.Int64Atomics = true;
  Info.MaxGroupSize = query(Gpu, Attribute::MaxThreadsPerBlock);
  Info.ComputeUnits = query(Gpu, Attribute::MultiprocessorCount);
  Info.LocalMemory = query(Gpu, Attribute::MaxSharedMemoryPerBlock);
  Info.DoubleSlowdown = query(Gpu, Attribute::DoubleSlowdown);
  Info.MaxParameterBytes = MaxParameterBytes;
  Info.Memory = Info.MaxAllocation = Memory;
  if (query(Gpu, Attribute::KernelTimeout))
    Info.Watches = Watchdog::Launch;
}

static void choosePinRoute(Description &Gpu) {
  DeviceInfo &Info = Gpu.Info;
  Info.Integrated = query(Gpu.Handle, Attribute::Integrated);
  Info.HostBuffersKeepAddress = query(Gpu.Handle, Attribute::UnifiedAddressing);
  Info.AnyHostPointer = query(Gpu.Handle, Attribute::PageableMemoryAccess);
  // Where software keeps pages coherent, atomics on those of a file are
  // undefined. That includes the program's own variables.
  Info.AnyHostAtomics = query(Gpu.Handle, Attribute::HostNativeAtomics) ||
                        query(Gpu.Handle, Attribute::UsesHostPageTables);
  Info.Migrates =
      query(Gpu.Handle, Attribute::ConcurrentManagedAccess) && !Info.Integrated;
  Gpu.RegistersReadOnly = query(Gpu.Handle, Attribute::ReadOnlyHostRegister);
  Gpu.RegisteredKeepsAddress =
      query(Gpu.Handle, Attribute::RegisteredKeepsAddress);
  // A discrete GPU would fetch every access over the bus.
  if (!Info.Integrated)
    return;
  if (Info.AnyHostPointer) {
    Info.PinRoute = "pageable memory access";
  } else if (query(Gpu.Handle, Attribute::HostRegister)) {
    Info.PinRoute = "cuMemHostRegister";
  }
}

static Description describe(int Ordinal) {
  Description Gpu;
  GFX_CUDA(cuDeviceGet, &Gpu.Handle, Ordinal);
  readIdentity(Gpu.Handle, Gpu.Info);
  if (query(Gpu.Handle, Attribute::ComputeMode) == ComputeModeProhibited)
    throw Error(Gpu.Info.Name + " is in the prohibited compute mode");
  readLimits(Gpu.Handle, Gpu.Info);
  choosePinRoute(Gpu);
  return Gpu;
}

static void startDriver() {
  try {
    GFX_CUDA(cuInit, 0);
  } catch (const Error &Failure) {
    if (!dlsym(RTLD_DEFAULT, "__asan_init"))
      throw;
    throw Error(std::string(Failure.what()) +
                "; under AddressSanitizer, CUDA needs "
                "ASAN_OPTIONS=protect_shadow_gap=0");
  }
}

static void findDevices(Discovery &Found) {
  if (!loadApi())
    return;
  startDriver();
  int Count = 0;
  GFX_CUDA(cuDeviceGetCount, &Count);
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal)
    Found.attempt(
        [&] { Found.Devices.push_back(makeDevice(describe(Ordinal))); });
}

} // namespace gfx::cuda

gfx::Discovery gfx::discoverCuda() {
  Discovery Found;
  Found.attempt([&] { cuda::findDevices(Found); });
  return Found;
}
