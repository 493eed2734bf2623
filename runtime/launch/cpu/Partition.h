// Cuts an iteration space into boxes for the CPU's threads.
#pragma once

#include "gfx/abi.h"

#include <array>
#include <cstddef>
#include <span>

namespace gfx {

using Point = std::array<uint64_t, GFX_MAX_RANK>;

struct Box {
  Point Begin;
  Point End;
};

/// Boxes are numbered in order: the last one has the last iteration.
class Partition {
public:
  /// Makes about Wanted boxes, cutting outer dimensions first, and each only
  /// at multiples of its Unit. No count or unit may be zero.
  Partition(std::span<const uint64_t> Counts, const Point &Units,
            uint64_t Wanted);

  size_t size() const { return Size; }
  Box operator[](size_t Index) const;

private:
  std::span<const uint64_t> Counts;
  Point Units;
  Point Pieces = {};
  size_t Size = 1;
};

/// How many boxes repay their overhead, when each needs its own copy of
/// VariableBytes bytes.
uint64_t chooseBoxCount(uint64_t Work, unsigned Threads,
                        uint64_t VariableBytes);

} // namespace gfx
