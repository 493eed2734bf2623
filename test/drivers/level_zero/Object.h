// Hands out handles, and catches those that are stale, foreign or leaked.
#pragma once

#include "test/drivers/level_zero/Call.h"

#include <memory>

namespace gfx::test_driver {

struct Object {
  Object(const char *Kind, const Object *Parent) : Kind(Kind), Parent(Parent) {}
  virtual ~Object() = default;

  const Object *context() const { return Parent ? Parent->context() : this; }

  const char *Kind;
  const Object *Parent; ///< What it must not outlive.
  unsigned Uses = 0;    ///< By commands that have not run.
};

struct Context : Object {
  Context() : Object("context", nullptr) {}
};

/// No handle is ever given out twice.
void *adopt(std::unique_ptr<Object> New);
Object *lookUp(const void *Handle);
void discard(const void *Handle);

template <typename T, typename Handle, typename... Types>
T &create(Handle *Out, Types &&...Arguments) {
  auto New = std::make_unique<T>(std::forward<Types>(Arguments)...);
  T &Result = *New;
  *Out = static_cast<Handle>(adopt(std::move(New)));
  return Result;
}

template <typename T> T &get(const void *Handle) {
  auto *Found = dynamic_cast<T *>(lookUp(Handle));
  require(Found, "a handle is null, destroyed or of another kind");
  return *Found;
}

template <typename T> void destroy(const void *Handle) {
  get<T>(Handle);
  discard(Handle);
}

/// There is one driver, with one device.
ze_driver_handle_t theDriver();
ze_device_handle_t theDevice();

inline void check(ze_driver_handle_t Handle) {
  require(Handle == theDriver(), "the driver's handle is wrong");
}

inline void check(ze_device_handle_t Handle) {
  require(Handle == theDevice(), "the device's handle is wrong");
}

} // namespace gfx::test_driver
