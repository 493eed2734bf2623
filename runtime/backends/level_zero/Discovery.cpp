// Finds Level Zero GPUs and reads what they can do.
#include "gfx/internal/intel_gpus.h"
#include "runtime/backends/Backends.h"
#include "runtime/backends/level_zero/Routes.h"
#include "runtime/device/IntelGpu.h"

#include <algorithm>

namespace gfx::level_zero {

/// Calls a function twice: for the number of items, and then for the items.
template <typename T, typename Function, typename... Types>
static std::vector<T> enumerate(const T &Blank, Function Get, const char *Call,
                                Types... Arguments) {
  uint32_t Count = 0;
  check(Get(Arguments..., &Count, nullptr), Call);
  std::vector<T> Items(Count, Blank);
  check(Get(Arguments..., &Count, Items.data()), Call);
  Items.resize(Count);
  return Items;
}

#define GFX_ZE_LIST(Blank, Name, ...)                                          \
  enumerate(Blank, api().Name, #Name __VA_OPT__(, ) __VA_ARGS__)

static std::vector<ze_driver_handle_t> startDrivers() {
  InitDriversDesc Gpus;
  uint32_t Count = 0;
  if (api().InitDrivers &&
      api().InitDrivers(&Count, nullptr, &Gpus) == ZE_RESULT_SUCCESS && Count) {
    std::vector<ze_driver_handle_t> Drivers(Count);
    check(api().InitDrivers(&Count, Drivers.data(), &Gpus), "zeInitDrivers");
    Drivers.resize(Count);
    return Drivers;
  }

  ze_result_t Status = api().zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (Status == ZE_RESULT_ERROR_UNINITIALIZED)
    throw Error("no Level Zero driver found a GPU that this user may open");
  check(Status, "zeInit");
  return GFX_ZE_LIST(ze_driver_handle_t{}, zeDriverGet);
}

static bool hasExtension(ze_driver_handle_t Driver, std::string_view Name) {
  auto All = GFX_ZE_LIST(ze_driver_extension_properties_t{},
                         zeDriverGetExtensionProperties, Driver);
  return std::ranges::any_of(
      All, [&](const auto &Extension) { return Name == Extension.name; });
}

/// Reads an extension's structure. It stays as it is if the driver has none.
template <typename T>
static T readExtension(const Description &Gpu, const char *Name, T Extension) {
  auto Core =
      blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  Core.pNext = &Extension;
  if (hasExtension(Gpu.Driver, Name))
    GFX_ZE(zeDeviceGetProperties, Gpu.Handle, &Core);
  return Extension;
}

static void readIdentity(Description &Gpu, const ze_device_properties_t &Core) {
  auto Driver =
      blank<ze_driver_properties_t>(ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  GFX_ZE(zeDriverGetProperties, Gpu.Driver, &Driver);

  DeviceInfo &Info = Gpu.Info;
  Info.Backend = "level_zero";
  Info.BuffersHaveAddresses = true;
  Info.Name = Core.name;
  Info.Target = "spirv";
  Info.IsGpu = true;
  Info.Integrated = Core.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
  if (Core.vendorId == IntelVendorId)
    describeIntelGpu(
        Info, Core.deviceId,
        readExtension(Gpu, IpVersionExtension, IpVersionDesc()).Version);
  constexpr uint32_t BuildZero = 0x01030000;
  if (Info.IntelId && Driver.driverVersion >= BuildZero) {
    Gpu.IntelBuild = Driver.driverVersion - BuildZero;
    Info.DriverVersion = "build " + std::to_string(*Gpu.IntelBuild);
  }
  Info.Identity = "level_zero|" + std::to_string(Core.vendorId) + "|" +
                  std::to_string(Core.deviceId) + "|" +
                  std::to_string(Driver.driverVersion) + "|" +
                  IntelBuildOptions;
}

/// Slices may differ in size, so the total is better than their product.
static uint32_t countExecutionUnits(const Description &Gpu,
                                    const ze_device_properties_t &Core) {
  uint32_t Total =
      readExtension(Gpu, ZE_EU_COUNT_EXT_NAME,
                    blank<ze_eu_count_ext_t>(ZE_STRUCTURE_TYPE_EU_COUNT_EXT))
          .numTotalEUs;
  return Total ? Total
               : Core.numSlices * Core.numSubslicesPerSlice *
                     Core.numEUsPerSubslice;
}

/// Every Level Zero driver must take SPV_INTEL_subgroups.
static std::vector<uint32_t>
subGroupSizes(const ze_device_compute_properties_t &Compute) {
  return {Compute.subGroupSizes,
          Compute.subGroupSizes + std::min<uint32_t>(Compute.numSubGroupSizes,
                                                     ZE_SUBGROUPSIZE_COUNT)};
}

static void readKernelLimits(Description &Gpu,
                             const ze_device_properties_t &Core) {
  auto Compute = blank<ze_device_compute_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  GFX_ZE(zeDeviceGetComputeProperties, Gpu.Handle, &Compute);
  auto Module = blank<ze_device_module_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  GFX_ZE(zeDeviceGetModuleProperties, Gpu.Handle, &Module);

  DeviceInfo &Info = Gpu.Info;
  if (Module.spirvVersionSupported == 0)
    throw Error(Info.Name + " does not take SPIR-V");
  Info.Fp64 = Module.flags & ZE_DEVICE_MODULE_FLAG_FP64;
  Info.Int64Atomics = Module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  Info.MaxParameterBytes = Module.maxArgumentsSize;
  Info.MaxGroupSize =
      std::min(Compute.maxTotalGroupSize, Compute.maxGroupSizeX);
  Info.SubGroupSizes = subGroupSizes(Compute);
  Info.LocalMemory = Compute.maxSharedLocalMemory;
  Info.ComputeUnits =
      countSubSlices(countExecutionUnits(Gpu, Core), Core.numEUsPerSubslice);
}

static void readMemoryLimits(Description &Gpu,
                             const ze_device_properties_t &Core) {
  auto Memories = GFX_ZE_LIST(blank<ze_device_memory_properties_t>(
                                  ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
                              zeDeviceGetMemoryProperties, Gpu.Handle);
  DeviceInfo &Info = Gpu.Info;
  Info.Memory = Memories.empty() ? Core.maxMemAllocSize : Memories[0].totalSize;
  Gpu.UsualMaxAllocation = Core.maxMemAllocSize;
  Info.MaxAllocation =
      hasExtension(Gpu.Driver, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME)
          ? Info.Memory
          : Core.maxMemAllocSize;
}

/// On a discrete GPU, the upload and download streams use a copy engine.
static void chooseEngines(Description &Gpu) {
  auto Groups =
      GFX_ZE_LIST(blank<ze_command_queue_group_properties_t>(
                      ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
                  zeDeviceGetCommandQueueGroupProperties, Gpu.Handle);
  constexpr uint32_t Copies = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  constexpr uint32_t Both =
      Copies | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  auto Find = [&](uint32_t Abilities) -> uint32_t {
    auto Matches = [&](auto &Each) { return (Each.flags & Both) == Abilities; };
    return std::ranges::find_if(Groups, Matches) - Groups.begin();
  };

  Gpu.ComputeGroup = Find(Both);
  if (Gpu.ComputeGroup == Groups.size())
    throw Error(Gpu.Info.Name + " has no engine that runs kernels");
  Gpu.CopyGroup = Find(Copies);
  if (Gpu.CopyGroup == Groups.size() || Gpu.Info.Integrated)
    Gpu.CopyGroup = Gpu.ComputeGroup;
}

/// From 23.30 on, a kernel that is given an import runs without it, and no call
/// fails. So not even a trial is safe. A driver with no build number counts as
/// a new one.
static void listImportRoute(Description &Gpu) {
  constexpr uint32_t FirstBuildThatOnlyCopies = 26918;
  std::optional<ImportApi> Calls = ImportApi::find(Gpu.Driver);
  if (!Calls)
    return;
  if (Gpu.IntelBuild == 0U || Gpu.IntelBuild >= FirstBuildThatOnlyCopies) {
    Gpu.RuledOut.push_back(std::string(nameOf(PinRoute::Import)) +
                           ": drivers from 23.30 on take it only for copies");
    return;
  }
  Gpu.ImportCalls = Calls;
  Gpu.Routes.push_back(PinRoute::Import);
}

static void listPinRoutes(Description &Gpu) {
  auto Access = blank<ze_device_memory_access_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  GFX_ZE(zeDeviceGetMemoryAccessProperties, Gpu.Handle, &Access);

  // Any kernel may use atomics on the memory that it is given.
  constexpr ze_memory_access_cap_flags_t Needed =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  DeviceInfo &Info = Gpu.Info;
  Info.HostBuffersKeepAddress = true;
  Info.AnyHostPointer =
      (Access.sharedSystemAllocCapabilities & Needed) == Needed;
  Info.HostAtomics = (Access.hostAllocCapabilities & Needed) == Needed;
  // A discrete GPU would fetch every access over the bus.
  if (!Info.Integrated || !Info.HostAtomics)
    return;
  if (Info.AnyHostPointer)
    Gpu.Routes.push_back(PinRoute::SystemUsm);
  if (hasExtension(Gpu.Driver, MemmapExtension))
    Gpu.Routes.push_back(PinRoute::Memmap);
  listImportRoute(Gpu);
  if (!Gpu.Routes.empty())
    Info.PinRoute = nameOf(Gpu.Routes.front());
}

static void addDevice(Discovery &Found, ze_driver_handle_t Driver,
                      ze_device_handle_t Handle) {
  auto Core =
      blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  GFX_ZE(zeDeviceGetProperties, Handle, &Core);
  if (Core.type != ZE_DEVICE_TYPE_GPU)
    return;

  Description Gpu;
  Gpu.Driver = Driver;
  Gpu.Handle = Handle;
  readIdentity(Gpu, Core);
  readKernelLimits(Gpu, Core);
  readMemoryLimits(Gpu, Core);
  chooseEngines(Gpu);
  listPinRoutes(Gpu);
  Found.Devices.push_back(makeDevice(Gpu));
}

static void addDevices(Discovery &Found, ze_driver_handle_t Driver) {
  for (auto *Handle : GFX_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, Driver))
    Found.attempt([&] { addDevice(Found, Driver, Handle); });
}

static void findDevices(Discovery &Found) {
  if (!loadApi())
    return;
  for (ze_driver_handle_t Driver : startDrivers())
    Found.attempt([&] { addDevices(Found, Driver); });
}

} // namespace gfx::level_zero

gfx::Discovery gfx::discoverLevelZero() {
  Discovery Found;
  Found.attempt([&] { level_zero::findDevices(Found); });
  return Found;
}
