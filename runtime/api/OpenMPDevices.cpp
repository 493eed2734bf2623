// OpenMP's device calls, and what lowered directives call. The host has the
// number after the last device's.
#include "runtime/api/Process.h"
#include "runtime/support/Override.h"

#include <chrono>

using namespace gfx;

namespace {

std::recursive_mutex Critical;

void fetch(Span Bytes, bool MayChange) {
  KeepErrno Guard;
  Runtime &Shared = runtime();
  if (!Shared.Ranges.anyOnDevice() && MayChange)
    return;
  Costs Spent;
  try {
    Shared.Ranges.download(Bytes, Spent);
    if (MayChange)
      Shared.Ranges.invalidate(Bytes);
    else
      Shared.Ranges.Addressed.publishAgain(Spent);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  if (Shared.Settings.Log && Spent.BytesDown != 0)
    say("fetch for host code: " + Spent.describeBytes());
}

} // namespace

GFX_EXPORT int __gfx_omp_get_num_devices() {
  return _GFX_get_number_of_devices();
}
GFX_EXPORT int __gfx_omp_is_device(int Number) {
  return runtime().Devices.isOpenMPDevice(Number);
}
GFX_EXPORT void __gfx_omp_set_default_device(int Number) {
  setDefaultOpenMPDevice(Number);
}

GFX_EXPORT int __gfx_omp_get_default_device() {
  return defaultOpenMPDevice().value_or(0);
}

GFX_EXPORT int __gfx_omp_get_launch_device() {
  return __gfx_omp_get_default_device();
}

GFX_EXPORT int __gfx_omp_target_is_present(const void *Address, int Number) {
  return !__gfx_omp_is_device(Number) ||
         runtime().Ranges.Mapped.isPresent(addressOf(Address));
}

GFX_EXPORT double __gfx_omp_get_wtime() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

GFX_EXPORT void __gfx_fetch(const void *Address, uint64_t Size) {
  fetch(spanOf(Address, Size), /*MayChange=*/false);
}

GFX_EXPORT void __gfx_fetch_all() { fetch(AllMemory, /*MayChange=*/true); }

GFX_EXPORT void __gfx_omp_lock() { Critical.lock(); }
GFX_EXPORT void __gfx_omp_unlock() { Critical.unlock(); }
