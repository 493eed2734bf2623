// Counts the references to host pages that are mapped for a GPU. The driver
// maps only whole pages, and forbids overlap without reporting it.
#ifndef GFX_RUNTIME_LEVEL_ZERO_PAGEMAP_H
#define GFX_RUNTIME_LEVEL_ZERO_PAGEMAP_H

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

namespace gfx::level_zero {

/// A range is mapped as up to three runs: the pages that it fills, and a partly
/// used page at either end. So neighbours can share those, and no page stays
/// mapped for longer than a range lies in it. Not thread-safe.
class PageMap {
public:
  static constexpr uintptr_t PageSize = 4096;

  struct Range {
    uintptr_t Begin;
    uintptr_t End;
  };

  using MapFunction = std::function<bool(Range Pages, bool ReadOnly)>;
  using UnmapFunction = std::function<void(Range Pages)>;

  PageMap(MapFunction Map, UnmapFunction Unmap)
      : Map(std::move(Map)), Unmap(std::move(Unmap)) {}

  /// Maps all of the range, or else nothing.
  bool acquire(Range Bytes, bool ReadOnly);
  void release(Range Bytes);

  /// Cuts a range wherever a run starts or ends. The driver takes each run for
  /// an allocation, which a copy must not straddle.
  std::vector<Range> split(Range Bytes) const;

private:
  struct Run {
    uintptr_t End;
    unsigned References;
    bool ReadOnly;
  };
  using RunMap = std::map<uintptr_t, Run>;

  RunMap::const_iterator firstEndingAfter(uintptr_t Address) const;
  bool acquireRun(Range Pages, bool ReadOnly, bool Shareable);
  void releaseRuns(std::span<const Range> All);

  MapFunction Map;
  UnmapFunction Unmap;
  RunMap Runs;
};

} // namespace gfx::level_zero

#endif
