// Keeps the table of live objects.
#include "test/drivers/level_zero/Object.h"

#include <map>

namespace gfx::test_driver {
namespace {

enum : uintptr_t { DriverHandle = 1, DeviceHandle, FirstObjectHandle };

struct Table {
  std::map<const void *, std::unique_ptr<Object>> Live;
  uintptr_t Next = FirstObjectHandle;
};

} // namespace

ze_driver_handle_t theDriver() {
  return reinterpret_cast<ze_driver_handle_t>(DriverHandle);
}

ze_device_handle_t theDevice() {
  return reinterpret_cast<ze_device_handle_t>(DeviceHandle);
}

void *adopt(std::unique_ptr<Object> New) {
  auto &Objects = immortal<Table>();
  auto *Handle = reinterpret_cast<void *>(Objects.Next++);
  Objects.Live[Handle] = std::move(New);
  return Handle;
}

Object *lookUp(const void *Handle) {
  auto &Live = immortal<Table>().Live;
  auto Found = Live.find(Handle);
  return Found == Live.end() ? nullptr : Found->second.get();
}

void discard(const void *Handle) {
  auto &Live = immortal<Table>().Live;
  const Object *Dying = lookUp(Handle);
  std::string Subject = std::string("the ") + Dying->Kind;
  if (Dying->Uses && !isLost())
    violation(Subject + " is in use by a command that nobody has waited for");
  for (const auto &[Key, Each] : Live)
    if (Each->Parent == Dying)
      violation(Subject + " still has a live " + Each->Kind);
  Live.erase(Handle);
}

} // namespace gfx::test_driver
