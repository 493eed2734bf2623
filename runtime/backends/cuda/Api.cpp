// Opens the CUDA driver, and turns its results into errors.
#include "runtime/backends/cuda/Api.h"
#include "runtime/support/DynamicLibrary.h"

namespace gfx::cuda {

static void resolve(DynamicLibrary &Library, Api &Table) {
#define GFX_REQUIRE(Name, Suffix, ...)                                         \
  Table.Name = Library.require<decltype(Table.Name)>(#Name Suffix);
  GFX_CUDA_FUNCTIONS(GFX_REQUIRE)
#undef GFX_REQUIRE
#define GFX_FIND(Name, Suffix, ...)                                            \
  Table.Name = Library.find<decltype(Table.Name)>(#Name Suffix);               \
  Table.HasGraphs &= Table.Name != nullptr;
  GFX_CUDA_GRAPH_FUNCTIONS(GFX_FIND)
#undef GFX_FIND
}

const Api *loadApi() {
  return DynamicLibrary::load<Api>("libcuda.so.1", resolve);
}

static ErrorKind classify(Result Status) {
  switch (Status) {
  case 2:
    return ErrorKind::OutOfMemory;
  case 4:   // The driver has shut down.
  case 214: // Uncorrectable memory error.
  case 220: // Uncorrectable link error.
  case 226: // Contained hardware error.
  case 700: // Illegal address.
  case 702: // Timeout.
  case 709: // The program has reset the context.
  case 710: // Assertion.
    return ErrorKind::DeviceLost;
  default:
    bool KernelFaulted = Status >= 714 && Status <= 719;
    return KernelFaulted ? ErrorKind::DeviceLost : ErrorKind::Failed;
  }
}

Error makeError(Result Status, const char *Call, const std::string &Log) {
  const char *Name = nullptr;
  if (api().cuGetErrorName(Status, &Name) != Success)
    Name = "error";
  std::string Message = std::string(Call) + " failed: " + Name + " (" +
                        std::to_string(Status) + ")";
  if (constexpr Result Timeout = 702; Status == Timeout)
    Message += ResetNote;
  return Error(Log.empty() ? Message : Message + "\n" + Log, classify(Status));
}

void checkWait(Result Status, const char *Call) {
  if (Status != Success)
    throw Error(makeError(Status, Call).what(), ErrorKind::DeviceLost);
}

} // namespace gfx::cuda
