// Cuts chunks of memory into runs, and finds the run that holds an address.
// Nothing about a run is kept in its own pages, which may be on a device.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/support/Span.h"

#include <atomic>
#include <deque>
#include <map>
#include <set>
#include <utility>

namespace gfx {

/// It lasts as long as the heap.
struct Chunk {
  Span Bytes;
  /// Null for the system's own memory.
  std::unique_ptr<Buffer> FromDriver = nullptr;
  /// What lets a device reach the system's, once a loop has needed that.
  std::unique_ptr<Buffer> Exposed = nullptr;
};

/// One large block, or a slab of small ones.
struct Run {
  Span Bytes = {};
  Chunk *Home = nullptr;
  uint32_t SlotSize = 0; ///< 0 unless it is a slab.
  uint32_t Class = 0;
  Span Block = {}; ///< What the program has, of a run that is no slab.

  // In memory that migrates: the parts that are known to be on either side.
  Span OnDevice = {};
  Span OnHost = {};
  uint64_t Checked = 0; ///< When, by the count that Whereabouts keeps.
};

/// Runs start and end at multiples of this.
inline constexpr uint64_t RunUnit = uint64_t{1} << 16;

/// Takes no lock to read.
class RunTable {
public:
  RunTable() = default;
  RunTable(const RunTable &) = delete;
  RunTable &operator=(const RunTable &) = delete;
  ~RunTable();

  Run *find(uint64_t Address) const {
    const uint64_t Unit = Address / RunUnit;
    const Entry *Leaf =
        Unit < Leaves * LeafSize ? Root[Unit / LeafSize].load(Order) : nullptr;
    return Leaf ? Leaf[Unit % LeafSize].load(Order) : nullptr;
  }
  /// Makes room for these addresses. Returns false if it cannot.
  bool cover(Span Bytes);
  void set(Span Bytes, Run *Owner);

private:
  using Entry = std::atomic<Run *>;
  static constexpr auto Order = std::memory_order_acquire;
  static constexpr uint64_t LeafSize = 1 << 18, Leaves = 1 << 13;

  std::atomic<Entry *> Root[Leaves] = {};
};

/// Its owner keeps threads apart.
class Arena {
public:
  explicit Arena(RunTable &Table) : Table(Table) {}
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena();

  // These return false if there is no memory.
  bool addFromSystem(uint64_t Size);
  bool addFromDriver(std::unique_ptr<Buffer> Memory);

  /// Null if no chunk has room. Sets Unclean to the bytes that may not be zero.
  Run *take(uint64_t Size, Span &Unclean);
  void give(Run &Unused);

  /// The bytes in runs, and in chunks.
  uint64_t used() const { return Used; }
  uint64_t capacity() const { return Capacity; }
  /// Every run that is in use, with some empty ones.
  const std::deque<Run> &runs() const { return Runs; }

private:
  struct Gap {
    uint64_t End;
    Chunk *Home;
  };

  bool add(Chunk New);
  void addGap(Span Bytes, Chunk &Home);
  void removeGap(std::map<uint64_t, Gap>::iterator Old);

  RunTable &Table;
  std::deque<Chunk> Chunks;
  std::map<uint64_t, Gap> Gaps;
  /// The size and the start of each gap.
  std::set<std::pair<uint64_t, uint64_t>> BySize;
  SpanSet Dirty;
  /// They are used again but never destroyed, since a scan for pointers may
  /// come upon a run that another thread is freeing.
  std::deque<Run> Runs;
  std::vector<Run *> Spare;
  uint64_t Used = 0;
  uint64_t Capacity = 0;
};

} // namespace gfx
