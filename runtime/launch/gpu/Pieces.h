// Decides whether a launch runs in pieces of its outermost loop, and which
// bytes each piece needs.
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"
#include "runtime/support/Options.h"

namespace gfx {

/// What one piece needs of a split array.
struct Portion {
  Span Extent = {};
  SpanSet Up;
  SpanSet Down;
};

/// Memory that passes through the device a portion at a time. It overlaps no
/// other memory of the launch. If it is written, no two portions overlap.
struct SplitArray {
  Span Extent;
  std::vector<Portion> Portions; ///< One for each piece.
  uint64_t Largest = 0;          ///< The bytes of the largest portion.
};

/// Memory outside the split arrays is placed whole, as for any other launch.
/// The pieces run in order, so they may all read and write it.
struct Pieces {
  /// While one piece runs, the next goes up and the last comes down.
  static constexpr size_t InFlight = 3;

  /// Which split array holds these bytes, if any.
  std::optional<size_t> arrayOf(Span Bytes) const;

  std::vector<Span> Indices; ///< Of the outermost loop, for each piece.
  std::vector<SplitArray> Arrays;
  /// A watchdog might end the whole launch. Such pieces take long enough to be
  /// worth code for their lengths, which are all alike but for the last.
  bool AreLong = false;
};

struct PieceChoice {
  std::optional<Pieces> Split;
  /// Why the launch cannot run whole. Empty if it can.
  std::string TooLarge;
};

/// Ends TooLarge when the code cannot take a piece.
constexpr const char *PiecesNeedJit =
    ", and only code from gfx-jit can run in pieces";

/// The most bytes that a launch may place on a device, apart from resident
/// ones.
uint64_t deviceRoom(const Options &Settings, const Gpu &Where);

bool canAllocate(const Gpu &Where, uint64_t Size);

/// Depends only on the launch, the settings and the kind of device.
PieceChoice choosePieces(const Options &Settings, const Frame &Launch,
                         const Placement &Place, const Gpu &Where);

} // namespace gfx
