// Opens the Level Zero loader, and turns its results into errors.
#include "runtime/backends/level_zero/Api.h"
#include "runtime/support/DynamicLibrary.h"

#include <sstream>

namespace gfx::level_zero {

const Api *loadApi() {
  return DynamicLibrary::load<Api>(
      "libze_loader.so.1", [](DynamicLibrary &Library, Api &Table) {
#define GFX_RESOLVE(Name)                                                      \
  Table.Name = Library.require<decltype(Table.Name)>(#Name);
        GFX_LEVEL_ZERO_FUNCTIONS(GFX_RESOLVE)
#undef GFX_RESOLVE
        Table.InitDrivers =
            Library.find<decltype(Table.InitDrivers)>("zeInitDrivers");
      });
}

static const char *nameOf(ze_result_t Status) {
  switch (Status) {
#define GFX_NAME(Name)                                                         \
  case Name:                                                                   \
    return #Name;
    GFX_NAME(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE)
    GFX_NAME(ZE_RESULT_ERROR_DEVICE_LOST)
    GFX_NAME(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET)
    GFX_NAME(ZE_RESULT_ERROR_INVALID_ARGUMENT)
    GFX_NAME(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION)
    GFX_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_NAME)
    GFX_NAME(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED)
    GFX_NAME(ZE_RESULT_ERROR_INVALID_NATIVE_BINARY)
    GFX_NAME(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE)
    GFX_NAME(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)
    GFX_NAME(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)
    GFX_NAME(ZE_RESULT_ERROR_UNINITIALIZED)
    GFX_NAME(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)
    GFX_NAME(ZE_RESULT_ERROR_UNSUPPORTED_SIZE)
#undef GFX_NAME
  default:
    return "error";
  }
}

static ErrorKind classify(ze_result_t Status) {
  switch (Status) {
  case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
  case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
  case ZE_RESULT_ERROR_UNSUPPORTED_SIZE:
    return ErrorKind::OutOfMemory;
  case ZE_RESULT_ERROR_DEVICE_LOST:
  case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
    return ErrorKind::DeviceLost;
  default:
    return ErrorKind::Failed;
  }
}

Error makeError(ze_result_t Status, const char *Call, const std::string &Log) {
  std::ostringstream Message;
  Message << Call << " failed: " << nameOf(Status) << " (0x" << std::hex
          << Status << ")"
          << (classify(Status) == ErrorKind::DeviceLost ? ResetNote : "")
          << (Log.empty() ? "" : "\n") << Log;
  return Error(Message.str(), classify(Status));
}

} // namespace gfx::level_zero
