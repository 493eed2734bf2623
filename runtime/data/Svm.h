// Allocates shared virtual memory, which has the same address on the host and
// on a device.
#pragma once

#include "runtime/device/Gpu.h"

#include <map>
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

  /// Held by fork, and by callers of the rest.
  std::mutex Mutex;
  const Gpu *owner() const { return Owner; }
  Span blockAt(uint64_t Address) const;
  const Buffer *chunkAt(uint64_t Address) const;
  /// Whether no chain of pointers leads from these to other memory.
  bool staysInside(std::vector<uint64_t> Roots) const;

private:
  void *do_allocate(size_t Size, size_t Alignment) override;
  void do_deallocate(void *Start, size_t Size, size_t Alignment) override;
  bool do_is_equal(const memory_resource &Other) const noexcept override {
    return this == &Other;
  }

  Gpu *Owner = nullptr;
  std::map<uint64_t, Gpu::Memory> Chunks; ///< Both by first address.
  std::map<uint64_t, Span> Blocks;
  std::pmr::unsynchronized_pool_resource Pool{this};
};

} // namespace gfx
