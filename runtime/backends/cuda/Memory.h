// The kinds of memory that a CUDA kernel reaches.
#pragma once

#include "runtime/backends/cuda/Context.h"

namespace gfx::cuda {

class Memory final : public Buffer {
public:
  static std::unique_ptr<Memory> allocate(Context &Owner, size_t Size);
  static std::unique_ptr<Memory> allocateHost(Context &Owner, size_t Size);
  static std::unique_ptr<Memory> allocateManaged(Context &Owner, size_t Size);
  /// Null if the driver refuses, as when the program has registered the range.
  static std::unique_ptr<Memory> registerHost(Context &Owner, void *Host,
                                              size_t Size, bool ReadOnly);
  /// For a GPU on which any host pointer works.
  static std::unique_ptr<Memory> borrow(Context &Owner, void *Host,
                                        size_t Size);
  ~Memory() override;
  uint64_t address() const override { return OnDevice; }

  static Address addressOf(const Buffer &Any) {
    return static_cast<const Memory &>(Any).OnDevice;
  }

private:
  enum class Origin { Device, Host, Registered, Borrowed };

  Memory(Context &Owner, Origin From, size_t Size, void *Host, Address OnDevice)
      : Buffer(Size, Host), Owner(Owner), From(From), OnDevice(OnDevice) {}

  static std::unique_ptr<Memory> adoptLocked(Context &Owner, Origin From,
                                             void *Host, size_t Size);

  Context &Owner;
  Origin From;
  Address OnDevice;
};

} // namespace gfx::cuda
