// Finds what may be pointers in memory, as a conservative garbage collector
// does.
#pragma once

#include "runtime/support/Span.h"

#include <span>

namespace gfx {

/// No pointer is below the first page or beyond the user's half of memory.
inline constexpr Span UserMemory = {PageSize, uint64_t{1} << 47};

/// The readable mappings of the process, which are listed at the first need.
class ProcessMaps {
public:
  struct Mapping {
    Span Bytes;
    bool Writable;
    /// It is private, and has no file.
    bool Anonymous = false;
  };
  /// Null if there is none at the address. If the kernel will not say, one
  /// mapping has all memory.
  const Mapping *find(uint64_t Address);

private:
  std::vector<Mapping> All;
};

/// Whether Accept takes each aligned word of Bytes that could point elsewhere.
template <typename Fn> bool allPointersIn(Span Bytes, Fn Accept) {
  const Span Aligned = {roundUp(Bytes.Begin, sizeof(uint64_t)), Bytes.End};
  return std::ranges::all_of(
      std::span(static_cast<const uint64_t *>(pointerTo(Aligned.Begin)),
                sizeOf(Aligned) / sizeof(uint64_t)),
      [&](uint64_t Word) {
        return !contains(UserMemory, Word) || Accept(Word);
      });
}

} // namespace gfx
