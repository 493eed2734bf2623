// Stands in front of libcuda.so.1 or libOpenCL.so.1, under that name, and
// passes each call on to the library TEST_DRIVER. TEST_DRIVER_FAIL and
// TEST_DRIVER_CALLS work as their TEST_ZE_ namesakes do.
#include "runtime/backends/cuda/Api.h"
#include "runtime/backends/opencl/Api.h"

#include <dlfcn.h>
#include <fstream>
#include <map>
#include <mutex>
#include <tuple>

namespace {

std::string setting(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

bool mentions(std::string_view Name, std::initializer_list<const char *> Any) {
  for (const char *Word : Any)
    if (Name.find(Word) != std::string_view::npos)
      return true;
  return false;
}

bool releases(std::string_view Name) {
  return mentions(Name, {"Release", "Destroy", "Free", "Unload", "Unregister"});
}

bool waits(std::string_view Name) {
  return mentions(Name, {"Synchronize", "clFinish", "clWaitForEvents"});
}

/// Counts the call, and returns the error that it is to give, or 0.
int decide(const std::string &Name) {
  static std::mutex Lock;
  static auto &Made = *new std::map<std::string, unsigned>;
  static bool Lost = false;
  std::lock_guard Guard(Lock);
  std::string Wanted = setting("TEST_DRIVER_FAIL");
  std::string Call = Name + ":" + std::to_string(++Made[Name]) + ":";
  std::string Result = Wanted.starts_with(Call) ? &Wanted[Call.size()] : "";
  Lost |= Result == "lost";
  if (Lost && !releases(Name) && !mentions(Name, {"cuCtx", "ErrorName"}))
    Result = "lost";
  std::ofstream(setting("TEST_DRIVER_CALLS"), std::ios::app)
      << Name << (Result.empty() ? "\n" : " failed\n");

  bool Cuda = Name.starts_with("cu");
  if (Result == "lost")
    return Cuda ? 700 : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (Result == "memory")
    return Cuda ? 2 : CL_OUT_OF_RESOURCES;
  if (Result == "unknown")
    return Cuda ? 999 : CL_INVALID_OPERATION;
  return 0;
}

template <auto Slot, typename Api, typename Result, typename... Types>
void *intercept(Result (*Api::*)(Types...), const char *Call,
                const char *Export) {
  static const char *const Name = Call;
  static const char *const Symbol = Export;
  return reinterpret_cast<void *>(+[](Types... Arguments) -> Result {
    static auto *const Real = reinterpret_cast<Result (*)(Types...)>(
        dlsym(dlopen(setting("TEST_DRIVER").c_str(), RTLD_LAZY), Symbol));
    int Failure = decide(Name);
    if (!Failure)
      return Real(Arguments...);
    // Nothing goes on behind a failed wait or release.
    if (waits(Name) || releases(Name))
      Real(Arguments...);
    if constexpr (std::is_pointer_v<Result>) {
      auto Last = std::get<sizeof...(Types) - 1>(std::tie(Arguments...));
      if constexpr (std::is_same_v<decltype(Last), cl_int *>)
        *Last = Failure;
      return nullptr;
    } else {
      return Failure;
    }
  });
}

} // namespace

// An indirect function needs no list of parameters: dlsym calls its resolver.
#define GFX_EXPORT(Api, Name, Symbol)                                          \
  extern "C" void *resolve##Name() {                                           \
    return intercept<&Api::Name>(&Api::Name, #Name, Symbol);                   \
  }                                                                            \
  [[gnu::visibility("default"),                                                \
    gnu::ifunc("resolve" #Name)]] void export##Name() asm(Symbol);
#define GFX_EXPORT_CUDA(Name, Suffix, ...)                                     \
  GFX_EXPORT(gfx::cuda::Api, Name, #Name Suffix)
#define GFX_EXPORT_OPENCL(Name) GFX_EXPORT(gfx::opencl::Api, Name, #Name)

GFX_CUDA_FUNCTIONS(GFX_EXPORT_CUDA)
GFX_OPENCL_FUNCTIONS(GFX_EXPORT_OPENCL)
