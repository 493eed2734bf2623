// Opens the OpenCL loader, and turns its results into errors.
#include "runtime/backends/opencl/Api.h"
#include "runtime/support/DynamicLibrary.h"

namespace gfx::opencl {

const Api *loadApi() {
  return DynamicLibrary::load<Api>("libOpenCL.so.1",
                                   [](DynamicLibrary &Library, Api &Table) {
#define GFX_RESOLVE(Name)                                                      \
  Table.Name = Library.require<decltype(Table.Name)>(#Name);
                                     GFX_OPENCL_FUNCTIONS(GFX_RESOLVE)
#undef GFX_RESOLVE
                                   });
}

static const char *nameOf(cl_int Status) {
  switch (Status) {
#define GFX_NAME(Name)                                                         \
  case Name:                                                                   \
    return #Name;
    GFX_NAME(CL_BUILD_PROGRAM_FAILURE)
    GFX_NAME(CL_COMPILER_NOT_AVAILABLE)
    GFX_NAME(CL_DEVICE_NOT_AVAILABLE)
    GFX_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    GFX_NAME(CL_INVALID_BINARY)
    GFX_NAME(CL_INVALID_BUFFER_SIZE)
    GFX_NAME(CL_INVALID_KERNEL_ARGS)
    GFX_NAME(CL_INVALID_KERNEL_NAME)
    GFX_NAME(CL_INVALID_VALUE)
    GFX_NAME(CL_INVALID_WORK_GROUP_SIZE)
    GFX_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    GFX_NAME(CL_OUT_OF_HOST_MEMORY)
    GFX_NAME(CL_OUT_OF_RESOURCES)
#undef GFX_NAME
  default:
    return "error";
  }
}

static ErrorKind classify(cl_int Status) {
  switch (Status) {
  case CL_INVALID_BUFFER_SIZE:
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY:
  case CL_OUT_OF_RESOURCES:
    return ErrorKind::OutOfMemory;
  case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    return ErrorKind::DeviceLost;
  default:
    return ErrorKind::Failed;
  }
}

Error makeError(cl_int Status, const char *Call, const std::string &Log) {
  std::string Message = std::string(Call) + " failed: " + nameOf(Status) +
                        " (" + std::to_string(Status) + ")";
  return Error(Log.empty() ? Message : Message + "\n" + Log, classify(Status));
}

void checkOrLose(cl_int Status, const char *Call) {
  if (Status != CL_SUCCESS)
    throw Error(makeError(Status, Call).what(), ErrorKind::DeviceLost);
}

} // namespace gfx::opencl
