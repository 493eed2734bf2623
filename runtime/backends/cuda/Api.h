// The part of the CUDA driver API that we use, so that the toolkit is not
// needed to build.
#pragma once

#include "runtime/support/Error.h"

#include <cstddef>
#include <memory>

namespace gfx::cuda {

using Result = int;
using DeviceHandle = int;
using Address = unsigned long long;
struct ContextObject;
struct EventObject;
struct ExecutableObject;
struct FunctionObject;
struct GraphObject;
struct LinkObject;
struct ModuleObject;
struct NodeObject;
struct StreamObject;

enum class Attribute : int {
  MaxThreadsPerBlock = 1,
  MaxSharedMemoryPerBlock = 8,
  MultiprocessorCount = 16,
  KernelTimeout = 17,
  Integrated = 18,
  ComputeMode = 20,
  UnifiedAddressing = 41,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  HostNativeAtomics = 86,
  DoubleSlowdown = 87,
  PageableMemoryAccess = 88,
  ConcurrentManagedAccess = 89,
  RegisteredKeepsAddress = 91,
  HostRegister = 99,
  UsesHostPageTables = 100,
  ReadOnlyHostRegister = 113
};

enum class JitOption : int { ErrorLogBuffer = 5, ErrorLogBufferSize = 6 };

constexpr Result Success = 0, NotReady = 600;
constexpr int ComputeModeProhibited = 2;
constexpr int FunctionMaxThreadsPerBlock = 0;
constexpr int JitInputPtx = 1;
constexpr unsigned StreamNonBlocking = 1;
constexpr unsigned EventDisableTiming = 2;
constexpr unsigned AttachGlobal = 1;
constexpr unsigned HostDeviceMap = 2;
constexpr unsigned HostRegisterReadOnly = 8;
constexpr size_t MaxParameterBytes = 4096;

struct KernelParams {
  FunctionObject *Function;
  unsigned Grid[3], Block[3];
  unsigned SharedBytes;
  void **Arguments, **Extra;
};

// Name, the suffix of its symbol, and its parameters.
#define GFX_CUDA_FUNCTIONS(X)                                                  \
  X(cuInit, "", unsigned)                                                      \
  X(cuDriverGetVersion, "", int *)                                             \
  X(cuGetErrorName, "", Result, const char **)                                 \
  X(cuDeviceGetCount, "", int *)                                               \
  X(cuDeviceGet, "", DeviceHandle *, int)                                      \
  X(cuDeviceGetName, "", char *, int, DeviceHandle)                            \
  X(cuDeviceGetAttribute, "", int *, Attribute, DeviceHandle)                  \
  X(cuDeviceTotalMem, "_v2", size_t *, DeviceHandle)                           \
  X(cuDevicePrimaryCtxRetain, "", ContextObject **, DeviceHandle)              \
  X(cuDevicePrimaryCtxRelease, "_v2", DeviceHandle)                            \
  X(cuCtxGetCurrent, "", ContextObject **)                                     \
  X(cuCtxSetCurrent, "", ContextObject *)                                      \
  X(cuMemGetInfo, "_v2", size_t *, size_t *)                                   \
  X(cuMemAlloc, "_v2", Address *, size_t)                                      \
  X(cuMemAllocManaged, "", Address *, size_t, unsigned)                        \
  X(cuMemPrefetchAsync, "", Address, size_t, DeviceHandle, StreamObject *)     \
  X(cuMemFree, "_v2", Address)                                                 \
  X(cuMemHostAlloc, "", void **, size_t, unsigned)                             \
  X(cuMemFreeHost, "", void *)                                                 \
  X(cuMemHostRegister, "_v2", void *, size_t, unsigned)                        \
  X(cuMemHostUnregister, "", void *)                                           \
  X(cuMemHostGetDevicePointer, "_v2", Address *, void *, unsigned)             \
  X(cuMemcpyHtoDAsync, "_v2", Address, const void *, size_t, StreamObject *)   \
  X(cuMemcpyDtoHAsync, "_v2", void *, Address, size_t, StreamObject *)         \
  X(cuMemcpyDtoDAsync, "_v2", Address, Address, size_t, StreamObject *)        \
  X(cuStreamCreate, "", StreamObject **, unsigned)                             \
  X(cuStreamDestroy, "_v2", StreamObject *)                                    \
  X(cuStreamSynchronize, "", StreamObject *)                                   \
  X(cuEventCreate, "", EventObject **, unsigned)                               \
  X(cuEventDestroy, "_v2", EventObject *)                                      \
  X(cuEventRecord, "", EventObject *, StreamObject *)                          \
  X(cuStreamQuery, "", StreamObject *)                                         \
  X(cuEventSynchronize, "", EventObject *)                                     \
  X(cuLinkCreate, "_v2", unsigned, JitOption *, void **, LinkObject **)        \
  X(cuLinkAddData, "_v2", LinkObject *, int, void *, size_t, const char *,     \
    unsigned, JitOption *, void **)                                            \
  X(cuLinkComplete, "", LinkObject *, void **, size_t *)                       \
  X(cuLinkDestroy, "", LinkObject *)                                           \
  X(cuModuleLoadData, "", ModuleObject **, const void *)                       \
  X(cuModuleUnload, "", ModuleObject *)                                        \
  X(cuModuleGetFunction, "", FunctionObject **, ModuleObject *, const char *)  \
  X(cuFuncGetAttribute, "", int *, int, FunctionObject *)                      \
  X(cuLaunchKernel, "", FunctionObject *, unsigned, unsigned, unsigned,        \
    unsigned, unsigned, unsigned, unsigned, StreamObject *, void **, void **)

// Drivers before 11.4 lack some of these.
#define GFX_CUDA_GRAPH_FUNCTIONS(X)                                            \
  X(cuGraphCreate, "", GraphObject **, unsigned)                               \
  X(cuGraphDestroy, "", GraphObject *)                                         \
  X(cuGraphAddKernelNode, "", NodeObject **, GraphObject *,                    \
    NodeObject *const *, size_t, const KernelParams *)                         \
  X(cuGraphInstantiateWithFlags, "", ExecutableObject **, GraphObject *,       \
    unsigned long long)                                                        \
  X(cuGraphExecDestroy, "", ExecutableObject *)                                \
  X(cuGraphExecKernelNodeSetParams, "", ExecutableObject *, NodeObject *,      \
    const KernelParams *)                                                      \
  X(cuGraphLaunch, "", ExecutableObject *, StreamObject *)

struct Api {
  bool HasGraphs = true;
#define GFX_DECLARE(Name, Suffix, ...) Result (*Name)(__VA_ARGS__);
  GFX_CUDA_FUNCTIONS(GFX_DECLARE)
  GFX_CUDA_GRAPH_FUNCTIONS(GFX_DECLARE)
#undef GFX_DECLARE
};

/// Null if the driver is not installed.
const Api *loadApi();
inline const Api &api() { return *loadApi(); }

Error makeError(Result Status, const char *Call, const std::string &Log = "");

inline void check(Result Status, const char *Call) {
  if (Status != Success)
    throw makeError(Status, Call);
}

/// For a wait, whose failure leaves it unknown what the work has done.
void checkWait(Result Status, const char *Call);

#define GFX_CUDA(Name, ...) check(api().Name(__VA_ARGS__), #Name)

struct Release {
  void operator()(EventObject *Handle) const { api().cuEventDestroy(Handle); }
  void operator()(ExecutableObject *Handle) const {
    api().cuGraphExecDestroy(Handle);
  }
  void operator()(GraphObject *Handle) const { api().cuGraphDestroy(Handle); }
  void operator()(LinkObject *Handle) const { api().cuLinkDestroy(Handle); }
  void operator()(ModuleObject *Handle) const { api().cuModuleUnload(Handle); }
  void operator()(StreamObject *Handle) const { api().cuStreamDestroy(Handle); }
};

template <typename Object> using Owned = std::unique_ptr<Object, Release>;

} // namespace gfx::cuda
