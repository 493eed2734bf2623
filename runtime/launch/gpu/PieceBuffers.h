// The device memory through which the arrays of a launch in pieces pass.
#pragma once

#include "runtime/launch/gpu/Pieces.h"

namespace gfx {

class PieceBuffers {
public:
  PieceBuffers(const Pieces &Split, Gpu &Where);

  /// What a host address in a split array becomes for the kernel of one piece.
  Argument translate(size_t Array, size_t Piece, uint64_t Address) const;

  /// Uploads one piece while it downloads another, and waits for both.
  void exchange(std::optional<size_t> Up, std::optional<size_t> Down,
                Costs &Spent);
  bool hasWrittenToHost() const { return Downloaded; }

private:
  Transfer describe(Stream Direction, size_t Array, size_t Piece,
                    Span Bytes) const;

  const Pieces &Split;
  Gpu &Where;
  std::vector<Gpu::Memory> Buffers; ///< Pieces::InFlight for each split array.
  bool Downloaded = false;
};

} // namespace gfx
