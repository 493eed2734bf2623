// Memory that a program knows by its address on a device, so that other
// libraries can be given it.
#pragma once

#include "runtime/device/Gpu.h"
#include "runtime/report/Report.h"
#include "runtime/support/Span.h"

#include <map>
#include <optional>

namespace gfx {

class Registry;
struct Range;

/// All such memory is a resident range of the host's, so loops find it, and
/// fall back, as with any other. A block from allocate has pages for that which
/// are seldom touched. Between calls of the runtime the device's side is
/// current.
///
/// On a device without addresses, the host's stand for them and the host's side
/// is kept current.
class DeviceMemory {
public:
  explicit DeviceMemory(Registry &Ranges) : Ranges(Ranges) {}

  /// 0 if there is no room.
  uint64_t allocate(uint64_t Size, Gpu &Where);
  /// Returns false for what allocate has not given.
  bool free(uint64_t Address);
  /// Makes \p Host present, in the memory at \p Address.
  bool associate(Span Host, uint64_t Address);

  // Each of these leaves a pointer that it does not know as it is.
  uint64_t toDevice(uint64_t Pointer, Gpu &Where);
  uint64_t toHost(uint64_t Pointer);

  /// Either side may be the host's or a device's. Throws Error past a block's
  /// end.
  void copy(uint64_t To, uint64_t From, uint64_t Size);

  /// Follows whatever may have made the host's side of some range current.
  void publishAgain(Costs &Spent);
  bool isInUse() const { return InUse; }

  /// While one lives, the host may be working on its side.
  class HostWork {
  public:
    explicit HostWork(DeviceMemory &Owner)
        : Owner(Owner.isInUse() ? &Owner : nullptr) {
      add(1);
    }
    HostWork(const HostWork &) = delete;
    ~HostWork() { add(-1); }

  private:
    void add(int Change);
    DeviceMemory *Owner;
  };

  /// Taken before the registry's and the mappings'.
  std::mutex Mutex;

private:
  struct Block {
    Span Host;
    std::weak_ptr<Range> Home;
  };
  struct Location {
    Gpu &Owner;
    Argument Start;
  };

  std::shared_ptr<Range> place(Span Bytes, Gpu &Where, bool HasContents);
  uint64_t publish(const std::shared_ptr<Range> &Home, uint64_t Pointer);
  std::map<uint64_t, Block>::iterator find(uint64_t Address);
  std::optional<Location> locate(uint64_t Address, uint64_t Size);

  Registry &Ranges;
  std::atomic<bool> InUse = false;
  std::map<uint64_t, Block> Blocks;   ///< By their first address on the device.
  std::map<uint64_t, Span> Allocated; ///< Their pages, likewise.
  /// Pointers outside a block that stand for it, as an array does for its
  /// section.
  std::map<uint64_t, uint64_t> Bases;
  std::vector<std::weak_ptr<Range>> Published;
  int Workers = 0;
};

} // namespace gfx
