// Reads the kernels' signatures from SPIR-V, and holds it to a GPU's rules.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gfx::test_driver {

struct Parameter {
  bool IsPointer;
  size_t Size;
  /// Atomics go through it, or through pointers that are loaded from memory.
  bool HasAtomics = false;
};

using Signatures = std::map<std::string, std::vector<Parameter>>;

/// Nothing if the words are not SPIR-V at all.
std::optional<Signatures> inspectSpirv(std::span<const uint32_t> Words);

} // namespace gfx::test_driver
