// The frame of a launch: the size of the loop's space, its arguments, and the
// memory that each pointer may touch. It is the same for every device.
#pragma once

#include "runtime/code/LinkedKernel.h"
#include "runtime/data/Clauses.h"
#include "runtime/heap/Heap.h"

namespace gfx {

/// The memory that a loop may touch through one parameter.
struct Footprint {
  enum class Certainty {
    Unknown, ///< The spans mean nothing.
    Bounded, ///< They hold every access, but may reach invalid memory.
    Valid    ///< They can be copied too.
  };

  Span Read;
  Span Written;
  Certainty Known;
  bool Overwritten; ///< No byte of Written keeps its value.
  bool Pin;
  /// The chunk of the shared heap in which the device uses it, if it does.
  const Chunk *InHeap = nullptr;
  /// What was known of it without the heap, if its block has given it bounds.
  const Footprint *Guess = nullptr;

  Span touched() const { return hull(Read, Written); }
  /// What has to be copied or pinned.
  Span moved() const { return InHeap ? Span{} : touched(); }
};

struct Frame : GfxFrame {
  /// A value that Prepare has read from the program's memory.
  struct Peek {
    Span Bytes;
    bool Guarded;
  };

  /// Implements __gfx_peek.
  uint64_t peek(uint64_t Address, uint32_t Size, uint32_t Flags);

  /// Implements __gfx_seed.
  void checkSeed(Span Bytes, uint32_t Type, uint32_t Rule);

  std::span<const uint64_t> counts() const { return {Counts, Region.Rank}; }
  std::span<const GfxVariable> variables() const {
    return {Variables, Region.VariableCount};
  }
  std::span<const GfxParam> params() const {
    return Code ? Code->params() : std::span<const GfxParam>();
  }
  const char *nameOrNull(size_t Index) const;
  std::string paramName(size_t Index) const;
  /// "add 'in(x : length(...))'", for a pointer.
  std::string adviseClause(size_t Index) const;

  // Both saturate.
  uint64_t iterations() const;
  uint64_t work() const;

  /// Whether a kernel leaves the host something to combine or to print.
  bool reducesOrLogs() const;
  /// Whether the loop writes memory of this clause that need not reach the
  /// host.
  bool mayDiscard(const DataClause &Clause) const;
  /// Whether the footprints hold every access of the loop.
  bool isBounded() const;
  /// Whether a span may reach beyond its array, so that a GPU needs StandIns.
  bool hasLooseSpan() const;

  const GfxRegion &Region;
  const LinkedKernel *Linked; ///< Null unless Code is its image.
  const Image *Code;
  const void *Captures;
  const Clauses &Pragma;
  Registry &Ranges;
  Scratch &Memory;
  Costs &Spent;

  std::span<Footprint> Footprints = {}; ///< One for each parameter.
  std::span<GfxVariable> Reductions =
      {}; ///< Those among the parameters, in order.

  /// Why Prepare has found a conflict, if it has.
  const char *Conflict = nullptr;
  GfxWitness *Witness = nullptr;
  /// A parameter for which the host version would have a device's address.
  std::optional<size_t> DevicePointer = {};

  std::pmr::vector<Peek> Peeks{Memory.resource()};
  /// The reductions under GFX_SEED_KEPT.
  std::pmr::vector<Span> Kept{Memory.resource()};
};

} // namespace gfx
