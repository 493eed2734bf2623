// Serves small blocks from slabs of one size each, so that any pointer gives
// its block by a division, and so that rows lie beside other rows.
#pragma once

#include "runtime/heap/Arena.h"

#include <array>
#include <mutex>
#include <pthread.h>

namespace gfx {

/// Thread-safe. Each thread keeps some free slots, and trades them in batches.
class Slabs {
public:
  static constexpr uint64_t LargestSlot = 32768;
  static constexpr uint32_t ClassCount = 40;

  /// The smallest class whose slots have this size, and that alignment.
  static uint32_t classFor(uint64_t Size, uint64_t Alignment);
  static uint64_t slotSize(uint32_t Class);
  static uint64_t runSize(uint32_t Class);

  Slabs();
  Slabs(const Slabs &) = delete;
  Slabs &operator=(const Slabs &) = delete;
  /// No other thread may have used it and still be alive.
  ~Slabs();

  /// Null if the class needs another slab.
  void *take(uint32_t Class);
  /// Makes a slab of a new run.
  void add(Run &New, uint32_t Class);
  void give(void *Slot, uint32_t Class);
  /// Gives up the slabs that have no block left, if there may be many.
  std::vector<Run *> findEmpty(const RunTable &Table);

  std::mutex Mutex; ///< Held by fork.

private:
  /// Slots that have been used, each of which points to the next.
  struct List {
    void *First = nullptr;
    uint64_t Count = 0;
  };
  struct Shelf {
    List Free, Full;
    Span Untouched = {};
  };
  struct Cache {
    Slabs *Owner;
    std::array<Shelf, ClassCount> Shelves;
  };

  Cache &ownCache();
  static void retire(void *Ending);
  void stock(List Batch, uint32_t Class);

  pthread_key_t Key = {};
  std::array<std::vector<List>, ClassCount> Batches;
  std::array<std::vector<Span>, ClassCount> Unused;
  /// The bytes in batches, and how many there must be before the next search.
  std::atomic<uint64_t> Stocked = 0, WorthSearching = 0;
};

} // namespace gfx
