// Copies loose spans aside before a launch, and merges the changes after it.
#include "runtime/launch/gpu/StandIns.h"

#include "runtime/support/HostMemory.h"

#include <cstring>

namespace gfx {
namespace {

bool isLoose(const Footprint &Reached) {
  return Reached.Known == Footprint::Certainty::Bounded;
}

Span shifted(Span Bytes, uint64_t Shift) {
  return isEmpty(Bytes) ? Span{} : Span{Bytes.Begin + Shift, Bytes.End + Shift};
}

/// Disjoint spans that hold the loose footprints, each with all that it meets.
std::vector<Span> findGroups(std::span<const Footprint> All) {
  std::vector<Span> Groups;
  for (const Footprint &Reached : All) {
    Span Group = Reached.touched();
    if (!isLoose(Reached) || std::ranges::any_of(Groups, [&](Span Earlier) {
          return covers(Earlier, Group);
        }))
      continue;
    for (Span Last = {}; !same(Last, Group);) {
      Last = Group;
      for (const Footprint &Other : All)
        if (overlap(Group, Other.touched()))
          Group = hull(Group, Other.touched());
    }
    Groups.push_back(Group);
  }
  return Groups;
}

void storeChanges(std::byte *To, const std::byte *Before,
                  const std::byte *After, size_t Size) {
  constexpr size_t Block = 256;
  for (size_t Begin = 0; Begin < Size; Begin += Block) {
    size_t End = std::min(Size, Begin + Block);
    if (std::memcmp(Before + Begin, After + Begin, End - Begin) == 0)
      continue;
    for (size_t At = Begin; At < End; ++At)
      if (Before[At] != After[At])
        To[At] = After[At];
  }
}

std::span<const Argument> hostAddresses(const Frame &Launch) {
  auto List = Launch.Memory.array<Argument>(Launch.params().size());
  for (size_t I = 0; I < List.size(); ++I)
    List[I] = Argument::address(Launch.Args[I].Value);
  return List;
}

} // namespace

StandIns::StandIns(Frame &Launch, Placement &Place, const Gpu &Where,
                   bool ZeroCopy)
    : Launch(Launch) {
  if (!Place.InPlace.empty() || !Launch.hasLooseSpan())
    return;
  // Running in place would first bring all resident data home.
  if (ZeroCopy && Where.info().AnyHostPointer && Where.info().Integrated &&
      !Launch.Ranges.anyOnDevice()) {
    Place.InPlace = hostAddresses(Launch);
    return;
  }
  try {
    for (Span Group : findGroups(Launch.Footprints))
      replace(Group);
  } catch (...) {
    restore();
    throw;
  }
}

void StandIns::restore() {
  for (const Move &Old : Moves) {
    Launch.Args[Old.Parameter].Value = Old.Value;
    Launch.Footprints[Old.Parameter] = Old.Reached;
  }
}

bool StandIns::isMoved(size_t Parameter) const {
  return std::ranges::count(Moves, Parameter, &Move::Parameter) != 0;
}

void StandIns::replace(Span Original) {
  Copy &New = Copies.emplace_back();
  New.Storage.resize(sizeOf(Original) + GFX_MAX_ALIGNMENT);
  uint64_t Start = addressOf(New.Storage.data());
  Start += (Original.Begin - Start) % GFX_MAX_ALIGNMENT;
  New.Shift = Start - Original.Begin;
  Launch.Ranges.download(Original, Launch.Spent);
  copyReadable(pointerTo(Start), Original);
  Launch.Ranges.invalidate(shifted(Original, New.Shift));

  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    Footprint &Reached = Launch.Footprints[I];
    uint64_t &Value = Launch.Args[I].Value;
    // A pointer that is never followed may mark the end of another's array.
    bool Belongs = isEmpty(Reached.touched())
                       ? Original.Begin <= Value && Value <= Original.End
                       : overlap(Reached.touched(), Original);
    if (Launch.params()[I].Kind != GFX_PARAM_POINTER || !Value || !Belongs ||
        isMoved(I))
      continue;
    Moves.push_back({I, Value, Reached});
    New.Written = hull(New.Written, Reached.Written);
    Value += New.Shift;
    Reached.Read = shifted(Reached.Read, New.Shift);
    Reached.Written = shifted(Reached.Written, New.Shift);
    Reached.Known = Footprint::Certainty::Valid;
  }
  auto *First =
      static_cast<std::byte *>(pointerTo(New.Written.Begin + New.Shift));
  if (!isEmpty(New.Written))
    New.Before.assign(First, First + sizeOf(New.Written));
}

void StandIns::writeBack() const {
  for (const Copy &Done : Copies) {
    if (isEmpty(Done.Written))
      continue;
    Launch.Ranges.download(shifted(Done.Written, Done.Shift), Launch.Spent);
    storeChanges(
        static_cast<std::byte *>(pointerTo(Done.Written.Begin)),
        Done.Before.data(),
        static_cast<std::byte *>(pointerTo(Done.Written.Begin + Done.Shift)),
        sizeOf(Done.Written));
    Launch.Ranges.invalidate(Done.Written);
  }
}

} // namespace gfx
