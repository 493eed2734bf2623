// All pointers into one block get the same answer, so that they overlap on the
// device as they do on the host.
#include "runtime/launch/gpu/InHeap.h"

namespace gfx {
namespace {

/// A smaller block shares its page with others, which the host may be using all
/// the time. Copying it leaves that page where it is.
constexpr uint64_t LeastSlotInPlace = PageSize;

/// Whether a device's own copy of some of the block exists, or has to.
bool needsCopy(const Frame &Launch, Span Block) {
  auto Straddles = [&](const Footprint &Reached) {
    return overlap(Reached.touched(), Block) &&
           (!covers(Block, Reached.touched()) ||
            Reached.Known != Footprint::Certainty::Valid);
  };
  auto IsDiscarded = [&](const DataClause &Clause) {
    return overlap(Clause.Bytes, Block) && Launch.mayDiscard(Clause);
  };
  return std::ranges::any_of(Launch.Footprints, Straddles) ||
         std::ranges::any_of(Launch.Pragma.Data, IsDiscarded) ||
         !Launch.Ranges.isVacant(Block);
}

} // namespace

void findHeapParts(const SharedHeap &Heap, Frame &Launch, Placement &Place,
                   const Gpu &Where) {
  if (!Where.info().HostAtomics && !Where.info().Migrates)
    return;
  Place.Parts.reserve(Launch.Footprints.size());
  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    const Span Bytes = Launch.Footprints[I].touched();
    Run *Home = isEmpty(Bytes) ? nullptr : Heap.runAt(Bytes.Begin);
    if (!Home || (Home->SlotSize != 0 && Home->SlotSize < LeastSlotInPlace))
      continue;
    const Access How = Heap.accessFrom(Where, *Home);
    const Span Block = SharedHeap::blockOf(*Home, Bytes.Begin);
    if (How < Access::Direct || !covers(Block, Bytes) ||
        needsCopy(Launch, Block))
      continue;
    Launch.Footprints[I].InHeap = Home->Home;
    Place.Parts.push_back({Home, Bytes, How, I});
  }
}

Argument argumentIn(const Chunk &Home, uint64_t Pointer) {
  if (!Home.FromDriver)
    return Argument::address(Pointer);
  return Argument::pointer(*Home.FromDriver,
                           static_cast<int64_t>(Pointer - Home.Bytes.Begin));
}

} // namespace gfx
