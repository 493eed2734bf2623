// What is known about a launch, and about the device that will run it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace gfx {

/// Promises that the code may rely on, so a launch that breaks one gets wrong
/// results. Each is an option of gfx-jit. Parameters are numbered from 0, after
/// the indices.
struct Facts {
  /// By dimension: its iterations. A count for every dimension settles Small.
  std::map<unsigned, uint64_t> Counts;
  /// By parameter: a scalar's bits, which the option gives in unsigned decimal.
  std::map<unsigned, uint64_t> Values;
  /// By parameter: the pointer is a multiple of this power of two.
  std::map<unsigned, uint64_t> Alignments;
  /// By parameter: the reduction, whose own count is 0, has room for this many
  /// elements.
  std::map<unsigned, uint64_t> Lengths;
  /// By parameter: all that the pointer touches lies in this many bytes from
  /// it. That bounds a table that atomics update, which may itself be shorter.
  std::map<unsigned, uint64_t> Extents;
  /// What these pointers touch overlaps no other pointer's memory, unless both
  /// only read it.
  std::set<unsigned> Disjoint;
  /// All that these pointers touch lies within GFX_NEAR_BYTES of them, on
  /// either side, so offsets from them can be computed in 32 bits.
  std::set<unsigned> Near;
  /// The space has fewer than 2^31 iterations, so indices have 32 bits.
  bool Small = false;
  /// A launch covers part of the outermost loop. Its first index is one more
  /// parameter, an i64, and count 0 is its length.
  bool Piece = false;

  std::optional<uint64_t> count(unsigned Dim) const {
    auto Found = Counts.find(Dim);
    return Found == Counts.end() ? std::nullopt : std::optional(Found->second);
  }
};

struct DeviceLimits {
  unsigned MaxGroupSize;
  unsigned LocalMemory;
  unsigned ComputeUnits;
};

} // namespace gfx
