// OpenACC's calls about devices and queues.
//
// The current device is OpenMP's default one. A device runs its kernels in the
// order of their launches, which satisfies every wait of one queue for another.
#include "gfx/openacc/openacc.h"
#include "runtime/api/Clocks.h"
#include "runtime/api/Process.h"
#include "runtime/device/DriverUse.h"
#include "runtime/support/Override.h"

#include <set>

using namespace gfx;

namespace {

/// Those that have had a launch since the devices were last seen idle.
class Queues {
public:
  int resolve(int Queue) const {
    return Queue == acc_async_noval ? Default : Queue;
  }
  void add(int Queue) {
    const std::lock_guard Lock(Mutex);
    Used.insert(resolve(Queue));
  }
  bool isUsed(int Queue) {
    const std::lock_guard Lock(Mutex);
    return Used.contains(resolve(Queue));
  }
  /// A thread that finds its queue unused must find its work done.
  void drain() {
    const std::lock_guard Lock(Mutex);
    settleDevices();
    Used.clear();
  }

  static inline thread_local int Default = 0;

private:
  std::mutex Mutex;
  std::set<int> Used;
};

Queues &queues() {
  static Queues &All = *new Queues;
  return All;
}

/// The numbers that target(gfx:N) has for the GPUs of a type.
std::vector<int> devicesOf(acc_device_t Type) {
  const DriverUse InDriver;
  DeviceList &Devices = runtime().Devices;
  std::vector<int> Found;
  if (Type == acc_device_none || Type == acc_device_host ||
      Type >= acc_device_radeon)
    return Found;
  for (int Number = 0; Number < Devices.count(); ++Number)
    if (Type != acc_device_nvidia ||
        Devices.find(Number)->info().Backend == "cuda")
      Found.push_back(Number);
  return Found;
}

bool meansHost(acc_device_t Type) {
  return Type == acc_device_host ||
         (Type == acc_device_current && !currentDevice()) ||
         (Type == acc_device_default && devicesOf(Type).empty());
}

/// Null for the host, and for a device that does not exist.
Gpu *findDevice(int Number, acc_device_t Type) {
  if (Type == acc_device_current)
    return currentDevice();
  const std::vector<int> Numbers = devicesOf(Type);
  return Number >= 0 && std::cmp_less(Number, Numbers.size())
             ? runtime().Devices.find(Numbers[Number])
             : nullptr;
}

} // namespace

Gpu *gfx::currentDevice() {
  DeviceList &Devices = runtime().Devices;
  const int Number = defaultOpenMPDevice().value_or(0);
  return Devices.isOpenMPDevice(Number) && Devices.findDefault()
             ? Devices.find(Number)
             : nullptr;
}

// NOLINTBEGIN(readability-identifier-naming)
GFX_EXPORT int acc_get_num_devices(acc_device_t Type) {
  return meansHost(Type) ? 1 : static_cast<int>(devicesOf(Type).size());
}

GFX_EXPORT acc_device_t acc_get_device_type() {
  const DriverUse InDriver;
  const Gpu *Current = currentDevice();
  return !Current                            ? acc_device_host
         : Current->info().Backend == "cuda" ? acc_device_nvidia
                                             : acc_device_not_host;
}

GFX_EXPORT int acc_get_device_num(acc_device_t Type) {
  const std::vector<int> Numbers = devicesOf(Type);
  const auto Found =
      std::ranges::find(Numbers, defaultOpenMPDevice().value_or(0));
  return Found == Numbers.end() ? 0 : static_cast<int>(Found - Numbers.begin());
}

/// Without a GPU of that type, loops run where they did.
GFX_EXPORT void acc_set_device_num(int Number, acc_device_t Type) {
  if (Type == acc_device_host)
    return setDefaultOpenMPDevice(HostDevice);
  const std::vector<int> Numbers =
      devicesOf(Type == acc_device_none ? acc_device_not_host : Type);
  if (Numbers.empty() || meansHost(Type))
    return;
  if (std::cmp_greater_equal(Number, Numbers.size()))
    stop("acc_set_device_num", "there is no device " + std::to_string(Number) +
                                   " of that type: the last is " +
                                   std::to_string(Numbers.size() - 1));
  setDefaultOpenMPDevice(Numbers[std::max(Number, 0)]);
}

GFX_EXPORT void acc_set_device_type(acc_device_t Type) {
  acc_set_device_num(acc_get_device_num(Type), Type);
}

GFX_EXPORT size_t acc_get_property(int Number, acc_device_t Type,
                                   acc_device_property_t Property) {
  const DriverUse InDriver;
  Gpu *Device = findDevice(Number, Type);
  if (Property == acc_property_shared_memory_support)
    return meansHost(Type) || (Device && Device->info().AnyHostPointer);
  if (Device && Property == acc_property_free_memory)
    return Device->freeMemory();
  return Device && Property == acc_property_memory ? Device->info().Memory : 0;
}

GFX_EXPORT const char *acc_get_property_string(int Number, acc_device_t Type,
                                               acc_device_property_t Property) {
  const DriverUse InDriver;
  const Gpu *Device = findDevice(Number, Type);
  if (Property < acc_property_name || Property > acc_property_driver ||
      (!Device && !meansHost(Type)))
    return nullptr;
  if (!Device)
    return Property == acc_property_name ? "CPU" : "";
  const DeviceInfo &Info = Device->info();
  if (Property != acc_property_vendor)
    return (Property == acc_property_name ? Info.Name : Info.DriverVersion)
        .c_str();
  return Info.Backend == "cuda" ? "NVIDIA" : Info.IntelId ? "Intel" : "";
}

GFX_EXPORT void acc_init(acc_device_t Type) { acc_set_device_type(Type); }
GFX_EXPORT void acc_shutdown(acc_device_t /*Type*/) { queues().drain(); }

GFX_EXPORT int acc_get_default_async() { return Queues::Default; }
GFX_EXPORT void acc_set_default_async(int Queue) {
  Queues::Default = Queue == acc_async_default ? 0 : queues().resolve(Queue);
}

GFX_EXPORT void acc_wait_all() { queues().drain(); }
GFX_EXPORT void acc_wait(int Queue) {
  if (queues().isUsed(Queue))
    queues().drain();
}

/// Follows a directive with an 'async' clause.
GFX_EXPORT void __gfx_acc_enqueued(int Queue) {
  if (queues().resolve(Queue) == acc_async_sync)
    queues().drain();
  else
    queues().add(Queue);
}

GFX_EXPORT void acc_wait_all_async(int Follower) {
  __gfx_acc_enqueued(Follower);
}
GFX_EXPORT void acc_wait_async(int /*Queue*/, int Follower) {
  __gfx_acc_enqueued(Follower);
}

GFX_EXPORT int acc_async_test_all() {
  KeepErrno Guard;
  const DriverUse InDriver;
  try {
    return DriverUse::refusal() || runtime().Devices.isSettled();
  } catch (const Error &Problem) {
    stop("acc_async_test", Problem.what());
  }
}

GFX_EXPORT int acc_async_test(int Queue) {
  return !queues().isUsed(Queue) || acc_async_test_all();
}
// NOLINTEND(readability-identifier-naming)
