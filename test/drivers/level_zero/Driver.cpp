// The driver and its contexts, from zeInit to the checks at exit.
#include "test/drivers/level_zero/Counts.h"
#include "test/drivers/level_zero/Memory.h"
#include "test/drivers/level_zero/Pocl.h"
#include "test/drivers/level_zero/Region.h"
#include "test/drivers/level_zero/Role.h"

#include <iostream>
#include <unistd.h>

namespace gfx::test_driver {
namespace {

pid_t StartedIn = 0;
int ExitStatus = 0;

void init(ze_init_flags_t) {
  checkFaultNames();
  if (!pocl::isPresent())
    throw Refusal{ZE_RESULT_ERROR_UNINITIALIZED};
  StartedIn = getpid();
  on_exit([](int Status, void *) { ExitStatus = Status; }, nullptr);
}

/// Runs after the program's and the runtime's exit handlers. The runtime leaks
/// its handles on purpose, but must have let go of the program's memory, unless
/// it is stopping the program or the device is lost.
[[gnu::destructor]] void finish() {
  if (StartedIn != getpid())
    return;
  if (role().PrintsCounts)
    std::cerr << "test driver: copied=" << Counts.BytesCopied
              << " allocated=" << Counts.BytesAllocated
              << " launches=" << Counts.Launches
              << " builds=" << Counts.SpirvBuilds
              << " imports=" << Counts.Imports << '\n';
  if (ExitStatus == 0 && !isLost())
    for (const auto &[Address, Each] : regions())
      require(!Each.isProgramMemory(), "an import or a memmap is still alive");
}

void getDrivers(uint32_t *Count, ze_driver_handle_t *Out) {
  require(StartedIn, "zeInit has not succeeded");
  enumerate(Count, Out, std::array{theDriver()});
}

void getApiVersion(ze_driver_handle_t Driver, ze_api_version_t *Out) {
  check(Driver);
  *Out = ZE_API_VERSION_1_3;
}

void getProperties(ze_driver_handle_t Driver, ze_driver_properties_t *Out) {
  check(Driver);
  requireType(Out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  Out->uuid = {};
  Out->driverVersion = role().Build ? 0x01030000 + role().Build : 1;
}

void getExtensions(ze_driver_handle_t Driver, uint32_t *Count,
                   ze_driver_extension_properties_t *Out) {
  check(Driver);
  constexpr uint32_t Version = ZE_MAKE_VERSION(1, 0);
  std::vector<ze_driver_extension_properties_t> All;
  if (!role().NoRelaxedLimits)
    All.push_back({ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, Version});
  if (role().Memmap || role().MemmapIgnored)
    All.push_back({"ZE_extension_external_memmap_sysmem", Version});
  if (role().IpVersion)
    All.push_back({"ZE_extension_device_ip_version", Version});
  enumerate(Count, Out, All);
}

void getFunction(ze_driver_handle_t Driver, const char *Name, void **Out) {
  check(Driver);
  auto Functions = importFunctions();
  if (!role().imports() || !Functions.contains(Name))
    throw Refusal{ZE_RESULT_ERROR_INVALID_ARGUMENT};
  *Out = Functions[Name];
}

void createContext(ze_driver_handle_t Driver, const ze_context_desc_t *Desc,
                   ze_context_handle_t *Out) {
  check(Driver);
  requireType(Desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  create<Context>(Out);
}

/// Like Intel's, this takes only the allocation that the address is in.
void makeResident(ze_context_handle_t Handle, ze_device_handle_t Device,
                  void *Address, size_t /*Size*/) {
  check(Device);
  Region *Found = findRegion(Address);
  require(Found && Found->Owner == &get<Context>(Handle),
          "the address is in no allocation of this context");
  Found->Resident = !role().ResidencyIgnored;
}

void destroyContext(ze_context_handle_t Handle) {
  for (const auto &[Address, Each] : regions())
    require(Each.Owner != &get<Context>(Handle),
            "the context still has live memory");
  destroy<Context>(Handle);
}

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t,
                                     ze_global_dditable_t *Table) {
  provide<init>(Table->pfnInit, "zeInit");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t,
                                     ze_driver_dditable_t *Table) {
  provide<getDrivers>(Table->pfnGet, "zeDriverGet");
  provide<getApiVersion>(Table->pfnGetApiVersion, "zeDriverGetApiVersion");
  provide<getProperties>(Table->pfnGetProperties, "zeDriverGetProperties");
  provide<getExtensions>(Table->pfnGetExtensionProperties,
                         "zeDriverGetExtensionProperties");
  provide<getFunction>(Table->pfnGetExtensionFunctionAddress,
                       "zeDriverGetExtensionFunctionAddress");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetContextProcAddrTable(ze_api_version_t,
                                      ze_context_dditable_t *Table) {
  provide<createContext>(Table->pfnCreate, "zeContextCreate");
  provide<destroyContext>(Table->pfnDestroy, "zeContextDestroy");
  provide<makeResident>(Table->pfnMakeMemoryResident,
                        "zeContextMakeMemoryResident");
  return ZE_RESULT_SUCCESS;
}
