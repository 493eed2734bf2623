// Reads the tables of pointers, level by level. A pointer into the shared heap
// leads to its block, and any other to the whole of its mapping.
#include "runtime/launch/gpu/Follow.h"

#include "runtime/launch/gpu/InHeap.h"
#include "runtime/support/PointerScan.h"

#include <unordered_map>
#include <unordered_set>

namespace gfx {
namespace {

class Follower {
public:
  Follower(const Frame &Launch, std::vector<HeapPart> &Parts, const Gpu &Where)
      : Launch(Launch), Parts(Parts), Where(Where) {
    for (const Frame::Peek &Seen : Launch.Peeks)
      if (Seen.Guarded)
        InRegisters.add(Seen.Bytes);
    // The host version of a loop is serial if these are only guessed.
    if (Launch.Region.Flags & GFX_REGION_SERIAL_HOST)
      for (const GfxVariable &Reduction : Launch.Reductions)
        InRegisters.add(Reduction.Bytes);
  }

  bool run();

private:
  struct Table {
    Span Bytes;
    size_t Param;
  };

  bool addParameter(size_t Index);
  bool addPointer(uint64_t Word, size_t Param, bool MayHoldPointers);
  void addPart(Run *Home, Span Bytes, size_t Param);

  const Frame &Launch;
  std::vector<HeapPart> &Parts;
  const Gpu &Where;
  const SharedHeap *const Heap = SharedHeap::active();
  const unsigned Hops = Launch.Code->hops();
  SpanSet InRegisters;
  ProcessMaps Mapped;
  std::vector<Table> Next;
  std::unordered_set<uint64_t> Seen;
  std::unordered_map<const Run *, size_t> PartOf;
  SpanSet Strays;
};

void Follower::addPart(Run *Home, Span Bytes, size_t Param) {
  if (!Home) {
    const Access How =
        Where.info().AnyHostPointer ? Access::Direct : Access::None;
    Strays.forEachGapIn(roundOutward(Bytes, PageSize), [&](Span Pages) {
      Parts.push_back({nullptr, Pages, How, Param});
    });
    return Strays.add(roundOutward(Bytes, PageSize));
  }
  const auto [Entry, IsNew] = PartOf.try_emplace(Home, Parts.size());
  if (IsNew)
    Parts.push_back({Home, {}, Heap->accessFrom(Where, *Home), Param});
  Parts[Entry->second].Bytes = hull(Parts[Entry->second].Bytes, Bytes);
}

bool Follower::addPointer(uint64_t Word, size_t Param, bool MayHoldPointers) {
  const Span Extent = Heap ? Heap->extentOf(Word) : Span{};
  Word = isEmpty(Extent) ? Word : Extent.Begin;
  Run *Home = Heap ? Heap->runAt(Word) : nullptr;
  if (!Home) {
    const ProcessMaps::Mapping *Whole = Mapped.find(Word);
    if (!Whole)
      return true;
    if (MayHoldPointers || same(Whole->Bytes, AllMemory))
      return false;
    addPart(nullptr, Whole->Bytes, Param);
    return isEmpty(InRegisters.firstIn(Whole->Bytes));
  }
  // Near its end, the pointer may be that of the next block, counting from 1.
  const Span Block = SharedHeap::blockOf(*Home, Word);
  if (isEmpty(Extent) && Home->SlotSize != 0 && Heap->runAt(Block.End) &&
      !addPointer(Block.End, Param, MayHoldPointers))
    return false;
  addPart(Home, Block, Param);
  if (MayHoldPointers && Seen.insert(Block.Begin).second)
    Next.push_back({Block, Param});
  return isEmpty(InRegisters.firstIn(Block));
}

bool Follower::addParameter(size_t Index) {
  const GfxParam &Param = Launch.params()[Index];
  const uint64_t Value = Launch.Args[Index].Value;
  const Footprint &Reached = Launch.Footprints[Index];
  const Span Bytes = Reached.touched();
  // A large integer may be an address in disguise.
  if (Param.Kind == GFX_PARAM_SCALAR)
    return Hops != 0 || Value <= UINT32_MAX || addPointer(Value, Index, true);
  if (Param.Kind != GFX_PARAM_POINTER)
    return true;
  const bool IsTable = Hops == 0 || !(Param.Flags & GFX_PARAM_LEAF);
  if (Reached.Known != Footprint::Certainty::Valid ||
      (Hops == 0 && isEmpty(Bytes)))
    return addPointer(Value, Index, IsTable);
  if (isEmpty(Bytes))
    return true;
  addPart(Heap ? Heap->runAt(Bytes.Begin) : nullptr, Bytes, Index);
  if (IsTable)
    Next.push_back({Reached.Read, Index});
  return true;
}

bool Follower::run() {
  for (size_t I = 0; I < Launch.params().size(); ++I)
    if (!addParameter(I))
      return false;
  for (unsigned Level = 1; !Next.empty(); ++Level)
    for (const Table &Each : std::exchange(Next, {}))
      if (!allPointersIn(Each.Bytes, [&](uint64_t Word) {
            return addPointer(Word, Each.Param, Level != Hops);
          }))
        return false;
  return true;
}

bool expose(HeapPart &Part, Placement &Place, Gpu &Where, ProcessMaps &Mapped) {
  if (Part.Home)
    return SharedHeap::active()->expose(Where, *Part.Home);
  const ProcessMaps::Mapping *Whole = Mapped.find(Part.Bytes.Begin);
  return Whole && Place.Exposed.emplace_back(
                      Where.expose(Part.Bytes, !Whole->Writable)) != nullptr;
}

} // namespace

bool followPointers(const Frame &Launch, Placement &Place, const Gpu &Where) {
  if (Follower(Launch, Place.Parts, Where).run())
    return true;
  Place.Parts.clear();
  return false;
}

void reachParts(const Frame &Launch, Placement &Place, Gpu &Where) {
  ProcessMaps Mapped;
  for (HeapPart &Part : Place.Parts)
    if (Part.How == Access::None && !expose(Part, Place, Where, Mapped))
      return;
  const SharedHeap *Heap = SharedHeap::active();
  auto List = Launch.Memory.array<Argument>(Launch.params().size());
  for (size_t I = 0; I < List.size(); ++I) {
    const uint64_t Value = Launch.Args[I].Value;
    const Span Bytes = Launch.Footprints[I].touched();
    const Run *Home =
        Heap ? Heap->runAt(isEmpty(Bytes) ? Value : Bytes.Begin) : nullptr;
    List[I] = Home ? argumentIn(*Home->Home, Value) : Argument::address(Value);
  }
  Place.InPlace = List;
}

} // namespace gfx
