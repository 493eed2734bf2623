// Everything that is known about one launch of a loop: its space, its
// arguments and the memory that each pointer may touch.
#pragma once

#include "runtime/code/Image.h"
#include "runtime/data/Clauses.h"
#include "runtime/launch/frame/QueuedCall.h"

namespace gfx {

class Hold;
class LinkedKernel;
struct Pieces;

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

  Span touched() const { return hull(Read, Written); }
};

class Frame : public GfxFrame {
public:
  /// Runs the region's Prepare. Code is null if the loop has no usable image.
  /// The image of Linked, if there is one, takes its place.
  Frame(const GfxRegion &Region, const Image *Code, const void *Captures,
        uint64_t Count, const Clauses &Pragma, Registry &Ranges,
        Scratch &Memory, Costs &Spent, const LinkedKernel *Linked = nullptr);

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
  std::string paramName(size_t Index) const;
  /// "add 'in(x : length(...))'", for a pointer.
  std::string adviseClause(size_t Index) const;

  // Both saturate.
  uint64_t iterations() const;
  uint64_t work() const;

  /// Whether a kernel leaves the host something to combine or to print.
  bool reducesOrLogs() const;
  /// Whether the footprints hold every access of the loop.
  bool isBounded() const;
  /// Whether a span may reach beyond its array, so that a GPU needs StandIns.
  bool hasLooseSpan() const;
  /// Whether a store to unknown memory might change what was peeked, or might
  /// otherwise make code from the image wrong.
  bool hasUncheckedHazard() const;
  /// Whether, by the rule in abi.h, only a serial run is right.
  bool hasConflict() const;
  std::string describeConflict() const;
  bool hostVersionIsSerial() const;

  // For the resident data of a loop that was written for the host.
  void takeHostChanges() const;
  void returnResults() const;

  const GfxRegion &Region;
  const LinkedKernel *Linked; ///< Null unless Code is its image.
  const Image *Code;
  const void *Captures;
  const Clauses &Pragma;
  Registry &Ranges;
  Scratch &Memory;
  Costs &Spent;

  std::span<Footprint> Footprints;   ///< One for each parameter.
  std::span<GfxVariable> Reductions; ///< Those among the parameters, in order.

  /// Why Prepare has found a conflict, if it has.
  const char *Conflict = nullptr;
  GfxWitness *Witness = nullptr;

  /// The queued call whose shared data stays on the device, if any.
  KernelRun *Keeper = nullptr;
  /// What keeps the other data there, if anything.
  Hold *Holder = nullptr;
  /// If not empty, one for each parameter: pointers are passed as these, and
  /// the kernel works on the host's own memory.
  std::span<const Argument> InPlace;
  /// Null unless it runs in pieces of the outermost loop.
  const Pieces *Split = nullptr;
  /// The length of the pieces that code is sought for; 0 for any length.
  uint64_t PieceLength = 0;
  /// Some pointers lead to copies that end with this launch.
  bool HasStandIns = false;

private:
  struct Peek {
    Span Bytes;
    bool Guarded;
  };

  const char *nameOrNull(size_t Index) const;
  void findFootprints();
  void keepSeeds(std::span<GfxVariable> List) const;
  bool isTooLoose(const Footprint &Reached, uint64_t Pointer) const;
  void checkLengths() const;
  bool conflictsWith(const GfxVariable &Variable) const;

  std::pmr::vector<Peek> Peeks;
  /// The reductions under GFX_SEED_KEPT.
  std::pmr::vector<Span> Kept;
};

} // namespace gfx
