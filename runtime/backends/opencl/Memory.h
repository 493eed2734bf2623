// The kinds of memory that an OpenCL kernel reaches.
#pragma once

#include "runtime/backends/opencl/Context.h"

namespace gfx::opencl {

/// One of four things:
/// - a buffer object on the device;
/// - host memory as it is, under fine-grain system SVM or from UsmApi;
/// - a buffer object over host memory that kernels write. That stays mapped,
///   and so the host's, except during each launch that uses it;
/// - one over host memory that they only read, rounded outward until the driver
///   takes it in place. It is never mapped, so that not even a driver which
///   keeps a copy writes to the host.
class Memory final : public Buffer {
public:
  static std::unique_ptr<Memory> allocate(Context &Owner, size_t Size);
  static std::unique_ptr<Memory> allocateHost(Context &Owner, size_t Size);
  static std::unique_ptr<Memory> share(Context &Owner, void *Host, size_t Size,
                                       bool ReadOnly);
  ~Memory() override;

  static const Memory &from(const Buffer &Any) {
    return static_cast<const Memory &>(Any);
  }

  /// Null for host memory as it is.
  cl_mem object() const { return Object.get(); }
  /// Where the bytes start in the object.
  size_t offset() const {
    return ReadOnly ? addressOf(host()) - Reserved.Begin : 0;
  }
  bool isMapped() const { return Mapped; }
  bool isReadOnly() const { return ReadOnly; }

  /// Shows kernels what the host has stored in read-only memory. A driver that
  /// works in place copies nothing.
  cl_int refresh(const Slot &Next) const;
  cl_int map(const Slot &Next, cl_event *Done) const;
  cl_int unmap(const Slot &Next, cl_event *Done) const;

private:
  Memory(Context &Owner, size_t Size, void *Host)
      : Buffer(Size, Host), Owner(Owner) {}

  static std::unique_ptr<Memory> allocateUsm(Context &Owner, size_t Size);
  void unmapForGood();

  Context &Owner;
  std::shared_ptr<void> Storage;
  Owned<cl_mem> Object;
  Span Reserved = {}; ///< The host memory under Object.
  bool ReadOnly = false;
  bool Mapped = false;
};

} // namespace gfx::opencl
