// Large copies to and from a discrete GPU, by way of pinned buffers that
// several threads fill and drain. A driver does the same on one thread.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/support/Span.h"

#include <mutex>

namespace gfx {

class Gpu;
class Workers;

/// A copy between host memory and a buffer, from an offset in that.
struct Transfer {
  Stream Direction; ///< Upload or Download.
  Span Host;
  const Buffer *Memory;
  uint64_t Offset;
};

/// Thread-safe. Callers take turns, as they would on the bus.
class Staging {
public:
  /// A smaller copy is not worth waking threads for.
  static constexpr uint64_t LeastBytes = uint64_t{4} << 20;

  Staging(Gpu &Owner, Workers &Threads) : Owner(Owner), Threads(Threads) {}
  Staging(const Staging &) = delete;
  Staging &operator=(const Staging &) = delete;
  ~Staging();

  /// Makes the copies in any order, alongside the main stream, and waits for
  /// them. Those that are small in all, or not for a discrete GPU, are direct.
  void run(std::span<const Transfer> List);

private:
  size_t prepareRings(uint64_t Bytes);
  void runStaged(std::span<const Transfer> List, size_t RingCount);
  void runDirectly(std::span<const Transfer> List);

  Gpu &Owner;
  Workers &Threads;
  std::mutex Mutex;
  std::vector<std::unique_ptr<Buffer>> Rings; ///< One for each thread.
};

} // namespace gfx
