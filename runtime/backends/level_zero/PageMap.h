// Counts the references to host pages that are mapped for a GPU. The driver
// maps only whole pages, and forbids overlap without reporting it.
#pragma once

#include "runtime/support/Span.h"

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
  using MapFunction = std::function<bool(Span Pages, bool ReadOnly)>;
  using UnmapFunction = std::function<void(Span Pages)>;

  PageMap(MapFunction Map, UnmapFunction Unmap)
      : Map(std::move(Map)), Unmap(std::move(Unmap)) {}

  /// Maps all of the range, or else nothing.
  bool acquire(Span Bytes, bool ReadOnly);
  void release(Span Bytes);

  /// Cuts a range wherever a run starts or ends. The driver takes each run for
  /// an allocation, which a copy must not straddle.
  std::vector<Span> split(Span Bytes) const;

private:
  struct Run {
    uint64_t End;
    unsigned References;
    bool ReadOnly;
  };
  using RunMap = std::map<uint64_t, Run>;

  RunMap::const_iterator firstEndingAfter(uint64_t Address) const;
  bool acquireRun(Span Pages, bool ReadOnly, bool Shareable);
  void releaseRuns(std::span<const Span> All);

  MapFunction Map;
  UnmapFunction Unmap;
  RunMap Runs;
};

} // namespace gfx::level_zero
