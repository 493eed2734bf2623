// What the clauses of one pragma say, and what they do to the registry.
#pragma once

#include "runtime/backends/DeviceList.h"
#include "runtime/data/Registry.h"
#include "runtime/support/Scratch.h"
#include <offload.h>

namespace gfx {

inline bool isData(const GfxClause &Clause) {
  return Clause.Kind >= GFX_CLAUSE_IN && Clause.Kind <= GFX_CLAUSE_NOCOPY;
}

struct DataClause {
  const GfxClause *Source;
  Span Bytes; ///< Without a length, the resident range, if any.
  /// With 'into', the clause that has the host's side.
  const GfxClause *Other = nullptr;

  uint64_t base() const { return addressOf(Source->Base); }
  bool has(GfxClauseFlags Flag) const { return Source->Flags & Flag; }
  bool is(GfxClauseKind Kind) const { return Source->Kind == Kind; }
  bool copiesIn() const {
    return !is(GFX_CLAUSE_OUT) && !is(GFX_CLAUSE_NOCOPY);
  }
  bool copiesOut() const {
    return !is(GFX_CLAUSE_IN) && !is(GFX_CLAUSE_NOCOPY);
  }
  bool claims() const {
    return has(GFX_CLAUSE_ALLOC) && !has(GFX_CLAUSE_FREE) &&
           !has(GFX_CLAUSE_NO_LENGTH);
  }
};

/// Clauses govern only memory that is resident, or becomes so. For other memory
/// they give an extent, of which a loop moves what it reads and writes.
class Clauses {
public:
  /// Throws Error for an impossible length.
  Clauses(std::span<const GfxClause> List, Registry &Ranges,
          DeviceList &Devices, Scratch &Memory);

  /// Before the loop: makes claims, and notes what the host has sent.
  void enter(Costs &Spent) const;
  /// Copies now what is to stay on the device. Trouble only postpones that.
  void upload(Gpu &Where, Costs &Spent, bool MayRunAhead) const;
  /// Likewise gives memory to what is mapped without a copy.
  void allocate(Gpu &Where, Costs &Spent) const;
  /// After the loop: brings results back, and ends claims.
  void leave(Costs &Spent) const;

  /// Whether a clause, or a resident or shared range, holds this byte.
  bool reaches(uint64_t Address) const;

  bool isInOrder() const { return Grainsize >= GFX_GRAINSIZE_IN_ORDER; }

  int64_t DeviceNumber = -1;
  bool Enabled = true; ///< False under if(0).
  bool Mandatory = false;
  bool FromOpenMP = false;
  uint32_t TargetFlags = 0;
  bool IsHostLoop = false;
  uint64_t Grainsize = 0; ///< 0 when not given.
  std::span<const DataClause> Data;
  _Offload_status *Status = nullptr;
  /// Where the program learns that it is to run its own OpenMP loop, or null.
  int *RunsOriginal = nullptr;
  /// The same for a loop that has to be proved independent.
  int *RunsInOrder = nullptr;
  bool OfTeam = false; ///< Every thread of an OpenMP team makes this launch.
  bool Optional = false;

private:
  bool isClaimedHere(Span Bytes) const;
  Span otherSide(const DataClause &Clause) const;
  void sendInto() const;
  void returnInto(Costs &Spent) const;
  void placeNow(Span Bytes, bool Uploads, Gpu &Where, Costs &Spent,
                bool MayRunAhead) const;

  Registry &Ranges;
  bool IsMapped = false; ///< The data clauses follow OpenMP's rules.
  /// What those rules have the device take from the host.
  mutable std::vector<Span> Due;
  /// The host's own bytes, of memory in which 'into' has only the device's copy
  /// change.
  mutable std::vector<std::pair<Span, std::vector<std::byte>>> Saved;
};

} // namespace gfx
