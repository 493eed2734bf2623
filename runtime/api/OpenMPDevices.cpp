// OpenMP's device calls, and what lowered directives call. The host has the
// number after the last device's.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#pragma GCC visibility pop

#include "runtime/api/Process.h"
#include "runtime/support/Override.h"

#include <chrono>

using namespace gfx;

namespace {

constexpr int Unset = INT32_MIN;
std::atomic<int> Chosen = Unset;
std::recursive_mutex Critical;

bool isDevice(int Number) {
  return Number >= 0 && Number != _GFX_get_number_of_devices();
}

int defaultNumber() {
  static const int FromEnvironment = [] {
    const char *Text = std::getenv("OMP_DEFAULT_DEVICE");
    if (!Text || !*Text)
      return Unset;
    std::optional<uint64_t> Number = parseNumber(Text);
    if (!Number || *Number > INT32_MAX)
      stop("", std::string("OMP_DEFAULT_DEVICE='") + Text +
                   "' is not valid: use the number of a device");
    return static_cast<int>(Number.value_or(0));
  }();
  int Number = Chosen;
  return Number == Unset ? FromEnvironment : Number;
}

void fetch(Span Bytes) {
  KeepErrno Guard;
  Runtime &Shared = runtime();
  Costs Spent;
  try {
    Shared.Ranges.download(Bytes, Spent);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  if (Shared.Settings.Log && Spent.BytesDown != 0)
    say("fetch for host code: " + Spent.describeBytes());
}

} // namespace

int64_t gfx::defaultOpenMPDevice() {
  int Number = defaultNumber();
  if (Number == Unset)
    return 0;
  return isDevice(Number) ? Number : -1;
}

GFX_EXPORT int __gfx_omp_get_num_devices() {
  return _GFX_get_number_of_devices();
}
GFX_EXPORT int __gfx_omp_is_device(int Number) { return isDevice(Number); }
GFX_EXPORT void __gfx_omp_set_default_device(int Number) { Chosen = Number; }

GFX_EXPORT int __gfx_omp_get_default_device() {
  int Number = defaultNumber();
  return Number == Unset ? 0 : Number;
}

GFX_EXPORT int __gfx_omp_target_is_present(const void *Address, int Number) {
  return !isDevice(Number) ||
         runtime().Ranges.Mapped.isPresent(addressOf(Address));
}

GFX_EXPORT double __gfx_omp_get_wtime() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

GFX_EXPORT void __gfx_fetch(const void *Address, uint64_t Size) {
  fetch(spanOf(Address, Size));
}

GFX_EXPORT void __gfx_fetch_all() {
  fetch(AllMemory);
  runtime().Ranges.invalidate(AllMemory);
}

GFX_EXPORT void __gfx_omp_lock() { Critical.lock(); }
GFX_EXPORT void __gfx_omp_unlock() { Critical.unlock(); }
