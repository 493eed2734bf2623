// The kinds of memory that an OpenCL kernel reaches.
#ifndef GFX_RUNTIME_OPENCL_MEMORY_H
#define GFX_RUNTIME_OPENCL_MEMORY_H

#include "runtime/opencl/Context.h"

#include <cstdlib>

namespace gfx::opencl {

/// One of three things:
/// - a buffer object on the device;
/// - host memory as it is, under fine-grain system SVM;
/// - a buffer object over host memory. That stays mapped, and so the host's,
///   except during each launch that uses it.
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

  /// Null under system SVM.
  cl_mem object() const { return Object.get(); }
  bool isMapped() const { return Mapped; }

  cl_int map(const Slot &Next, cl_event *Done) const;
  cl_int unmap(const Slot &Next, cl_event *Done) const;

private:
  struct Free {
    void operator()(void *Storage) const { std::free(Storage); }
  };

  Memory(Context &Owner, size_t Size, void *Host)
      : Buffer(Size, Host), Owner(Owner) {}

  Context &Owner;
  std::unique_ptr<void, Free> Storage;
  Owned<cl_mem> Object;
  cl_map_flags MapFlags = 0;
  bool Mapped = false;
};

} // namespace gfx::opencl

#endif
