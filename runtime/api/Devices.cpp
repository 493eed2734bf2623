// What a program may ask about its device and its workers.
#include "runtime/api/Process.h"

#include "runtime/code/HostCode.h"
#include "runtime/support/Cancellation.h"

#include <cstring>

using namespace gfx;

/// Unlike a static variable's guard, call_once survives a fork half way.
template <typename Fn> static const char *rememberName(Fn Describe) {
  static std::once_flag Once;
  static const std::string *Name = nullptr;
  std::call_once(Once, [&] { Name = new std::string(Describe()); });
  return Name->c_str();
}

GFX_EXPORT const char *_GFX_get_device_name() {
  PostponeCancel Postponed;
  if (const Gpu *Found = runtime().Devices.findDefault())
    return rememberName(
        [&] { return Found->info().Name + " (" + Found->label() + ")"; });
  return rememberName([] { return cpuName() + " (cpu)"; });
}

int _GFX_get_number_of_devices() { return runtime().Devices.count(); }

int _GFX_get_device_hardware_thread_count() {
  const Gpu *Device = runtime().Devices.findDefault();
  unsigned Count =
      Device ? Device->info().ComputeUnits : runtime().Threads.count();
  return static_cast<int>(std::clamp(Count, 1U, runtime().Settings.MaxThreads));
}

GFX_EXPORT int __cilkrts_get_nworkers() {
  return static_cast<int>(runtime().Threads.count());
}

GFX_EXPORT int __cilkrts_get_worker_number() {
  return static_cast<int>(Workers::currentNumber());
}

/// The results are those of Intel's Cilk runtime.
GFX_EXPORT int __cilkrts_set_param(const char *Name, const char *Value) {
  enum { Success, Unimplemented, OutOfRange, Invalid, TooLate };
  if (!Name || !Value)
    return Invalid;
  if (std::strcmp(Name, "nworkers") != 0)
    return Unimplemented;
  std::optional<uint64_t> Count = parseNumber(Value);
  if (!Count)
    return Invalid;
  if (*Count < 1 || *Count > Options::MostWorkers)
    return OutOfRange;
  return runtime().Threads.setCount(*Count) ? Success : TooLate;
}
