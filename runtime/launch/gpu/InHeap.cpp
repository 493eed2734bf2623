// All pointers into one block get the same answer, so that they overlap on the
// device as they do on the host.
#include "runtime/launch/gpu/InHeap.h"

namespace gfx {
namespace {

using Certainty = Footprint::Certainty;

/// A smaller block shares its page with others, which the host may be using all
/// the time. Copying it leaves that page where it is.
constexpr uint64_t LeastSlotInPlace = PageSize;

/// Whether a device's own copy of some of the block exists, or has to.
bool needsCopy(const Frame &Launch, Span Block) {
  auto Straddles = [&](const Footprint &Reached) {
    return overlap(Reached.touched(), Block) &&
           (!covers(Block, Reached.touched()) ||
            Reached.Known != Certainty::Valid);
  };
  auto IsDiscarded = [&](const DataClause &Clause) {
    return overlap(Clause.Bytes, Block) && Launch.mayDiscard(Clause);
  };
  return std::ranges::any_of(Launch.Footprints, Straddles) ||
         std::ranges::any_of(Launch.Pragma.Data, IsDiscarded) ||
         !Launch.Ranges.isVacant(Block);
}

/// Only its block bounds the pointer, which is not at the start. It may have
/// been shifted there from another, as 'a - first' is.
bool isAdrift(const Frame &Launch, size_t Index, Span Block) {
  const Footprint &Reached = Launch.Footprints[Index];
  return Reached.Guess && Reached.Guess->Known == Certainty::Unknown &&
         overlap(Reached.touched(), Block) &&
         Launch.Args[Index].Value > Block.Begin;
}

void tryInPlace(SharedHeap &Heap, Frame &Launch, size_t Index, Placement &Place,
                Gpu &Where) {
  const Span Bytes = Launch.Footprints[Index].touched();
  Run *Home = isEmpty(Bytes) ? nullptr : Heap.runAt(Bytes.Begin);
  if (!Home)
    return;
  const Span Block = SharedHeap::blockOf(*Home, Bytes.Begin);
  bool MustStay = false;
  for (size_t I = 0; I < Launch.Footprints.size(); ++I)
    MustStay |= isAdrift(Launch, I, Block);
  const Access How = Heap.accessFrom(Where, *Home);
  const bool IsBetter =
      How >= Access::Direct &&
      (Home->SlotSize == 0 || Home->SlotSize >= LeastSlotInPlace);
  if ((!IsBetter && !MustStay) || !covers(Block, Bytes) ||
      needsCopy(Launch, Block) ||
      (How == Access::None && !Heap.expose(Where, *Home)))
    return;
  Launch.Footprints[Index].InHeap = Home->Home;
  Place.Parts.push_back({Home, Bytes, How, Index});
}

} // namespace

bool findHeapParts(SharedHeap &Heap, Frame &Launch, Placement &Place,
                   Gpu &Where) {
  Place.Parts.reserve(Launch.Footprints.size());
  if (Where.info().HostAtomics || Where.info().Migrates)
    for (size_t I = 0; I < Launch.Footprints.size(); ++I)
      tryInPlace(Heap, Launch, I, Place, Where);
  bool HasChanged = false;
  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    Footprint &Reached = Launch.Footprints[I];
    if (!Reached.Guess || Reached.InHeap)
      continue;
    HasChanged = true;
    // Another thread may be writing the rest of the block.
    if (Launch.Args[I].Value > Heap.extentOf(Launch.Args[I].Value).Begin)
      Reached = *Reached.Guess;
    else if (Reached.Guess->Known == Certainty::Bounded ||
             !isEmpty(Reached.Written))
      Reached.Known = Certainty::Bounded;
  }
  return HasChanged;
}

Argument argumentIn(const Chunk &Home, uint64_t Pointer) {
  if (!Home.FromDriver)
    return Argument::address(Pointer);
  return Argument::pointer(*Home.FromDriver,
                           static_cast<int64_t>(Pointer - Home.Bytes.Begin));
}

} // namespace gfx
