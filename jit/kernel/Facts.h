// What is known about a launch, and about the device that will run it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace gfx {

/// Promises that the code may rely on. docs/ir.md defines each of them.
struct Facts {
  std::map<unsigned, uint64_t> Counts;     ///< By dimension.
  std::map<unsigned, uint64_t> Values;     ///< By parameter.
  std::map<unsigned, uint64_t> Alignments; ///< By parameter.
  std::map<unsigned, uint64_t> Lengths;    ///< By parameter.
  std::map<unsigned, uint64_t> Extents;    ///< By parameter.
  std::set<unsigned> Disjoint;
  std::set<unsigned> Near;
  bool Small = false;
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
