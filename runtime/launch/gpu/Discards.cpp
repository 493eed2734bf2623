// Memory that streams through in pieces, or is used in place, is the host's.
#include "runtime/launch/gpu/Discards.h"

namespace gfx {

Discards::Discards(const Frame &Launch, const Placement &Place)
    : Launch(Launch) {
  if (Place.Split || !Place.InPlace.empty())
    return;
  for (const DataClause &Clause : Launch.Pragma.Data) {
    auto IsListed = [&](const DataClause &Other) {
      return overlap(Other.Bytes, Clause.Bytes);
    };
    if (Launch.mayDiscard(Clause) && std::ranges::none_of(Maps, IsListed))
      Maps.push_back({&Source, Clause.Bytes});
  }
  if (!empty())
    Launch.Ranges.Mapped.enter(Maps, Launch.Spent);
}

Discards::~Discards() {
  Source.Flags = GFX_CLAUSE_MAPPED | GFX_CLAUSE_FREE;
  if (!empty())
    Launch.Ranges.Mapped.leave(Maps, /*Restores=*/false, Launch.Spent);
}

} // namespace gfx
