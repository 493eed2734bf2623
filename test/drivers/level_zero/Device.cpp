// Describes the GPU that the driver plays.
#include "test/drivers/level_zero/Object.h"
#include "test/drivers/level_zero/Pocl.h"
#include "test/drivers/level_zero/Role.h"

#include <cstring>

namespace gfx::test_driver {
namespace {

/// Checks a query, and zeroes the answer but for its header.
template <typename T>
void start(ze_device_handle_t Device, T *Out, ze_structure_type_t Type) {
  check(Device);
  requireType(Out, Type);
  T Blank{};
  Blank.stype = Type;
  Blank.pNext = Out->pNext;
  *Out = Blank;
}

void getDevices(ze_driver_handle_t Driver, uint32_t *Count,
                ze_device_handle_t *Out) {
  check(Driver);
  enumerate(Count, Out, std::array{theDevice()});
}

void getProperties(ze_device_handle_t Device, ze_device_properties_t *Out) {
  start(Device, Out, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  Out->type = ZE_DEVICE_TYPE_GPU;
  Out->vendorId = 0x8086;
  Out->deviceId = role().DeviceId;
  if (!role().Discrete)
    Out->flags = ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
  Out->maxMemAllocSize = role().MaxAllocation;
  struct IpVersion {
    uint32_t Type;
    void *Next;
    uint32_t Version;
  };
  if (auto *Asked = static_cast<IpVersion *>(Out->pNext);
      Asked && Asked->Type == 0x1000f)
    Asked->Version = role().IpVersion;
  Out->numSlices = 1;
  Out->numSubslicesPerSlice = pocl::limits().ComputeUnits;
  Out->numEUsPerSubslice = 8;
  Out->numThreadsPerEU = 7;
  Out->physicalEUSimdWidth = 8;
  std::strcpy(Out->name,
              role().Discrete ? "Discrete test GPU" : "Integrated test GPU");
}

void getCompute(ze_device_handle_t Device,
                ze_device_compute_properties_t *Out) {
  start(Device, Out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  Out->maxTotalGroupSize = pocl::limits().GroupSize;
  Out->maxGroupSizeX = Out->maxGroupSizeY = Out->maxGroupSizeZ =
      Out->maxTotalGroupSize;
  Out->maxGroupCountX = Out->maxGroupCountY = Out->maxGroupCountZ = UINT32_MAX;
  Out->maxSharedLocalMemory = pocl::limits().LocalMemory;
}

void getModule(ze_device_handle_t Device, ze_device_module_properties_t *Out) {
  start(Device, Out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  Out->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
  Out->flags = ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  if (!role().NoFp64)
    Out->flags |= ZE_DEVICE_MODULE_FLAG_FP64;
  Out->maxArgumentsSize = pocl::limits().ParameterBytes;
}

void getMemories(ze_device_handle_t Device, uint32_t *Count,
                 ze_device_memory_properties_t *Out) {
  check(Device);
  if (Out && *Count) {
    start(Device, Out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    Out->totalSize = role().Memory;
  }
  *Count = 1;
}

void getAccess(ze_device_handle_t Device,
               ze_device_memory_access_properties_t *Out) {
  start(Device, Out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  constexpr ze_memory_access_cap_flags_t Full =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  Out->deviceAllocCapabilities = Full;
  Out->hostAllocCapabilities =
      role().NoHostAtomics ? ZE_MEMORY_ACCESS_CAP_FLAG_RW : Full;
  Out->sharedSystemAllocCapabilities = role().SystemUsm ? Full : 0;
}

/// Group 0 does everything. A discrete GPU also has one that only copies.
void getEngines(ze_device_handle_t Device, uint32_t *Count,
                ze_command_queue_group_properties_t *Out) {
  check(Device);
  uint32_t Groups = role().Discrete ? 2 : 1;
  uint32_t Wanted = Out ? std::min(*Count, Groups) : 0;
  for (uint32_t I = 0; I < Wanted; ++I) {
    start(Device, &Out[I], ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    Out[I].numQueues = 1;
    Out[I].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (I == 0)
      Out[I].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  }
  *Count = Wanted ? Wanted : Groups;
}

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t,
                                     ze_device_dditable_t *Table) {
  provide<getDevices>(Table->pfnGet, "zeDeviceGet");
  provide<getProperties>(Table->pfnGetProperties, "zeDeviceGetProperties");
  provide<getCompute>(Table->pfnGetComputeProperties,
                      "zeDeviceGetComputeProperties");
  provide<getModule>(Table->pfnGetModuleProperties,
                     "zeDeviceGetModuleProperties");
  provide<getMemories>(Table->pfnGetMemoryProperties,
                       "zeDeviceGetMemoryProperties");
  provide<getAccess>(Table->pfnGetMemoryAccessProperties,
                     "zeDeviceGetMemoryAccessProperties");
  provide<getEngines>(Table->pfnGetCommandQueueGroupProperties,
                      "zeDeviceGetCommandQueueGroupProperties");
  return ZE_RESULT_SUCCESS;
}
