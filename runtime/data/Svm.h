// Memory that has the same address on the host and on a device.
#pragma once

#include "runtime/launch/frame/Frame.h"

#include <memory_resource>

namespace gfx {

/// Cuts blocks from the driver's host memory, or from the heap where that is as
/// good or the driver has none. Thread-safe.
class SvmHeap : private std::pmr::memory_resource {
public:
  ~SvmHeap() override { Pool.release(); }

  /// Zeroed. Where is the default device, or null. Throws std::bad_alloc.
  void *allocateBlock(size_t Size, Gpu *Where);
  void freeBlock(Span Block);

  /// For a kernel that needs host addresses: an argument for each pointer
  /// parameter, if the device reaches all that the kernel can; else nothing.
  /// Makes the host's copy of everything current.
  std::span<const Argument> argumentsInPlace(const Frame &Launch, Gpu &Where,
                                             bool ZeroCopy);

  std::mutex Mutex; ///< Public so that fork can hold it.

private:
  void *do_allocate(size_t Size, size_t Alignment) override;
  void do_deallocate(void *Start, size_t Size, size_t Alignment) override;
  bool do_is_equal(const memory_resource &Other) const noexcept override {
    return this == &Other;
  }

  Span blockAt(uint64_t Address) const;
  const Buffer *chunkAt(uint64_t Address) const;
  bool staysInside(std::vector<uint64_t> Roots) const;

  Gpu *Owner = nullptr;
  std::map<uint64_t, Gpu::Memory> Chunks; ///< Both by first address.
  std::map<uint64_t, Span> Blocks;
  std::pmr::unsynchronized_pool_resource Pool{this};
};

} // namespace gfx
