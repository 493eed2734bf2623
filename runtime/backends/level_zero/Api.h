// The Level Zero functions that we use, as found in the loader at run time.
#pragma once

#include "runtime/support/Error.h"

#include <cstdint>
#include <level_zero/loader/ze_loader.h>
#include <level_zero/ze_api.h>
#include <memory>

namespace gfx::level_zero {

// All of these are in loader 1.8.
#define GFX_LEVEL_ZERO_FUNCTIONS(X)                                            \
  X(zeInit)                                                                    \
  X(zeDriverGet)                                                               \
  X(zeDriverGetProperties)                                                     \
  X(zeDriverGetExtensionProperties)                                            \
  X(zeDriverGetExtensionFunctionAddress)                                       \
  X(zelLoaderTranslateHandle)                                                  \
  X(zeDeviceGet)                                                               \
  X(zeDeviceGetProperties)                                                     \
  X(zeDeviceGetComputeProperties)                                              \
  X(zeDeviceGetModuleProperties)                                               \
  X(zeDeviceGetMemoryProperties)                                               \
  X(zeDeviceGetMemoryAccessProperties)                                         \
  X(zeDeviceGetCommandQueueGroupProperties)                                    \
  X(zeContextCreate)                                                           \
  X(zeContextDestroy)                                                          \
  X(zeContextMakeMemoryResident)                                               \
  X(zeCommandListCreateImmediate)                                              \
  X(zeCommandListDestroy)                                                      \
  X(zeCommandListAppendMemoryCopy)                                             \
  X(zeCommandListAppendLaunchKernel)                                           \
  X(zeEventPoolCreate)                                                         \
  X(zeEventPoolDestroy)                                                        \
  X(zeEventCreate)                                                             \
  X(zeEventDestroy)                                                            \
  X(zeEventHostReset)                                                          \
  X(zeEventHostSynchronize)                                                    \
  X(zeMemAllocDevice)                                                          \
  X(zeMemAllocHost)                                                            \
  X(zeMemFree)                                                                 \
  X(zeMemGetAllocProperties)                                                   \
  X(zeModuleCreate)                                                            \
  X(zeModuleDestroy)                                                           \
  X(zeModuleGetNativeBinary)                                                   \
  X(zeModuleBuildLogGetString)                                                 \
  X(zeModuleBuildLogDestroy)                                                   \
  X(zeKernelCreate)                                                            \
  X(zeKernelDestroy)                                                           \
  X(zeKernelGetProperties)                                                     \
  X(zeKernelSetArgumentValue)                                                  \
  X(zeKernelSetGroupSize)                                                      \
  X(zeKernelSetIndirectAccess)

// What is newer than the oldest headers that we build with.

/// ze_init_driver_type_desc_t, asking for GPUs.
struct InitDriversDesc {
  uint32_t Type = 0x20021;
  const void *Next = nullptr;
  uint32_t Flags = 1;
};

/// ze_external_memmap_sysmem_ext_desc_t.
struct MemmapDesc {
  uint32_t Type = 0x20037;
  const void *Next = nullptr;
  const void *Memory = nullptr;
  uint64_t Size = 0;
};

/// ze_device_ip_version_ext_t.
struct IpVersionDesc {
  uint32_t Type = 0x1000f;
  void *Next = nullptr;
  uint32_t Version = 0;
};

constexpr const char *IpVersionExtension = "ZE_extension_device_ip_version";
constexpr const char *MemmapExtension = "ZE_extension_external_memmap_sysmem";
constexpr ze_host_mem_alloc_flags_t HostMemoryReadOnly = 1U << 4;

struct Api {
#define GFX_DECLARE(Name) std::add_pointer_t<decltype(::Name)> Name;
  GFX_LEVEL_ZERO_FUNCTIONS(GFX_DECLARE)
#undef GFX_DECLARE

  /// zeInitDrivers. Null before loader 1.18.
  ze_result_t (*InitDrivers)(uint32_t *, ze_driver_handle_t *,
                             InitDriversDesc *);
};

/// Null if the loader is not installed.
const Api *loadApi();
inline const Api &api() { return *loadApi(); }

Error makeError(ze_result_t Status, const char *Call,
                const std::string &Log = "");

inline void check(ze_result_t Status, const char *Call) {
  if (Status != ZE_RESULT_SUCCESS)
    throw makeError(Status, Call);
}

struct Release {
#define GFX_RELEASE(Handle, Name)                                              \
  void operator()(Handle Object) const { api().Name(Object); }
  GFX_RELEASE(ze_command_list_handle_t, zeCommandListDestroy)
  GFX_RELEASE(ze_context_handle_t, zeContextDestroy)
  GFX_RELEASE(ze_event_handle_t, zeEventDestroy)
  GFX_RELEASE(ze_event_pool_handle_t, zeEventPoolDestroy)
  GFX_RELEASE(ze_kernel_handle_t, zeKernelDestroy)
  GFX_RELEASE(ze_module_build_log_handle_t, zeModuleBuildLogDestroy)
  GFX_RELEASE(ze_module_handle_t, zeModuleDestroy)
#undef GFX_RELEASE
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function whose last parameter receives a new handle.
template <typename Handle, typename Function, typename... Types>
Owned<Handle> create(Function Create, const char *Call, Types... Arguments) {
  Handle Object = nullptr;
  check(Create(Arguments..., &Object), Call);
  return Owned<Handle>(Object);
}

/// A structure of the API that is all zeros but for its type.
template <typename T> T blank(ze_structure_type_t Type) {
  T Structure{};
  Structure.stype = Type;
  return Structure;
}

#define GFX_ZE(Name, ...) check(api().Name(__VA_ARGS__), #Name)
#define GFX_ZE_CREATE(Handle, Name, ...)                                       \
  create<Handle>(api().Name, #Name, __VA_ARGS__)

} // namespace gfx::level_zero
