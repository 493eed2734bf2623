// The OpenCL functions that we use, as found in the ICD loader at run time.
#pragma once

#include "runtime/support/Error.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <memory>

namespace gfx::opencl {

#define GFX_OPENCL_FUNCTIONS(X)                                                \
  X(clGetPlatformIDs)                                                          \
  X(clGetExtensionFunctionAddressForPlatform)                                  \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clCreateContext)                                                           \
  X(clReleaseContext)                                                          \
  X(clCreateCommandQueueWithProperties)                                        \
  X(clReleaseCommandQueue)                                                     \
  X(clFlush)                                                                   \
  X(clFinish)                                                                  \
  X(clWaitForEvents)                                                           \
  X(clGetEventInfo)                                                            \
  X(clReleaseEvent)                                                            \
  X(clCreateBuffer)                                                            \
  X(clReleaseMemObject)                                                        \
  X(clEnqueueMapBuffer)                                                        \
  X(clEnqueueUnmapMemObject)                                                   \
  X(clEnqueueMarkerWithWaitList)                                               \
  X(clEnqueueWriteBuffer)                                                      \
  X(clEnqueueReadBuffer)                                                       \
  X(clEnqueueCopyBuffer)                                                       \
  X(clCreateProgramWithIL)                                                     \
  X(clCreateProgramWithBinary)                                                 \
  X(clBuildProgram)                                                            \
  X(clGetProgramBuildInfo)                                                     \
  X(clGetProgramInfo)                                                          \
  X(clReleaseProgram)                                                          \
  X(clCreateKernel)                                                            \
  X(clGetKernelWorkGroupInfo)                                                  \
  X(clReleaseKernel)                                                           \
  X(clSetKernelArg)                                                            \
  X(clSetKernelArgSVMPointer)                                                  \
  X(clSetKernelExecInfo)                                                       \
  X(clEnqueueNDRangeKernel)

struct Api {
#define GFX_DECLARE(Name) std::add_pointer_t<decltype(::Name)> Name;
  GFX_OPENCL_FUNCTIONS(GFX_DECLARE)
#undef GFX_DECLARE
};

/// The host allocations of cl_intel_unified_shared_memory.
struct UsmApi {
  clHostMemAllocINTEL_fn Allocate;
  clMemBlockingFreeINTEL_fn Free;
  clSetKernelArgMemPointerINTEL_fn SetArgument;
};

/// Null if the loader is not installed.
const Api *loadApi();
inline const Api &api() { return *loadApi(); }

Error makeError(cl_int Status, const char *Call, const std::string &Log = "");

inline void check(cl_int Status, const char *Call) {
  if (Status != CL_SUCCESS)
    throw makeError(Status, Call);
}

/// For a call whose failure leaves it unknown what earlier work has done.
void checkOrLose(cl_int Status, const char *Call);

struct Release {
  void operator()(cl_context Handle) const { api().clReleaseContext(Handle); }
  void operator()(cl_event Handle) const { api().clReleaseEvent(Handle); }
  void operator()(cl_kernel Handle) const { api().clReleaseKernel(Handle); }
  void operator()(cl_mem Handle) const { api().clReleaseMemObject(Handle); }
  void operator()(cl_program Handle) const { api().clReleaseProgram(Handle); }
  void operator()(cl_command_queue Handle) const {
    api().clReleaseCommandQueue(Handle);
  }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function that returns a handle, and whose last parameter is for the
/// status.
template <typename Function, typename... Types>
auto create(Function Create, const char *Call, Types... Arguments) {
  cl_int Status = CL_SUCCESS;
  auto Handle = Create(Arguments..., &Status);
  check(Status, Call);
  return Owned<decltype(Handle)>(Handle);
}

/// Calls a clGet...Info function for a string. Empty if there is none.
template <typename Function, typename... Types>
std::string queryText(Function Query, Types... Arguments) {
  size_t Size = 0;
  if (Query(Arguments..., 0, nullptr, &Size) != CL_SUCCESS)
    return "";
  std::string Text(Size, '\0');
  Query(Arguments..., Size, Text.data(), nullptr);
  return Text.substr(0, Text.find('\0'));
}

#define GFX_CL(Name, ...) check(api().Name(__VA_ARGS__), #Name)
#define GFX_CL_CREATE(Name, ...) create(api().Name, #Name, __VA_ARGS__)

} // namespace gfx::opencl
