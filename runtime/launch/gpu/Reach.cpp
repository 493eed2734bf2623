// Compares what a kernel needs with what its device offers.
#include "runtime/launch/gpu/Reach.h"

#include "runtime/launch/frame/Conflicts.h"
#include "runtime/launch/gpu/Follow.h"

namespace gfx {
namespace {

std::string locateDouble(const Frame &Launch) {
  Image Unlinked(*Launch.Region.Image);
  if (!Unlinked.needs(GFX_NEEDS_FP64))
    return Launch.Linked ? " in a function from another file" : "";
  std::string Place = Unlinked.text(GFX_PART_FP64_LOCATION);
  return Place.empty() ? "" : " at " + Place;
}

std::string describeAtomics(const Frame &Launch, const DeviceInfo &Info) {
  if ((Info.HostAtomics && (Info.AnyHostAtomics || !Info.AnyHostPointer)) ||
      !Launch.Code->mayUseAtomics())
    return "";
  return ", and uses atomics, which " + Info.Name +
         (Info.HostAtomics ? " has on no host memory but SVM"
                           : " lacks on host memory");
}

uint64_t parameterBytes(const Frame &Launch, const DeviceInfo &Info) {
  const uint64_t PointerWords = Info.takesSpirv() ? 2 : 1;
  uint64_t Words = Launch.Region.Rank;
  for (const GfxParam &Param : Launch.params())
    Words += Param.Kind == GFX_PARAM_SCALAR ? 1 : PointerWords;
  return Words * sizeof(uint64_t);
}

/// An argument for each pointer parameter, if the device reaches all the host's
/// memory, or the kernel only SVM; else nothing.
std::span<const Argument> argumentsInPlace(SvmHeap &Svm, const Frame &Launch,
                                           Gpu &Where, bool ZeroCopy) {
  if (hasUncheckedHazard(Launch))
    return {};
  const DeviceInfo &Info = Where.info();
  bool Anywhere = Info.AnyHostPointer &&
                  (Info.AnyHostAtomics || !Launch.Code->mayUseAtomics());
  std::lock_guard Lock(Svm.Mutex);
  if (!Anywhere && Svm.owner() != &Where)
    return {};

  auto List = Launch.Memory.array<Argument>(Launch.params().size());
  std::vector<uint64_t> Roots;
  bool UsesSvm = false;
  for (size_t I = 0; I < List.size(); ++I) {
    uint64_t Value = Launch.Args[I].Value;
    uint8_t Kind = Launch.params()[I].Kind;
    // A large integer may be an address in disguise.
    if (Kind == GFX_PARAM_POINTER ||
        (Kind == GFX_PARAM_SCALAR && Value > UINT32_MAX))
      Roots.push_back(Value);
    if (Kind != GFX_PARAM_POINTER)
      continue;
    UsesSvm |= !isEmpty(Svm.blockAt(Value));
    const Buffer *Chunk = Svm.chunkAt(Value);
    if (Value && !Chunk && !Anywhere)
      return {};
    List[I] = Chunk
                  ? Argument::pointer(*Chunk, Value - addressOf(Chunk->host()))
                  : Argument::address(Value);
  }
  // SVM, the shared heap and queued kernels ask for this even where all else is
  // copied.
  if (!((ZeroCopy || SharedHeap::active()) && Anywhere) && !UsesSvm &&
      !(Launch.Region.Flags & GFX_REGION_KERNEL))
    return {};
  Launch.Ranges.download(AllMemory, Launch.Spent);
  if (!Anywhere && !Svm.staysInside(std::move(Roots)))
    return {};
  return List;
}

/// Pinning a mapping for one launch takes about as long as this many
/// instructions on the host's cores, for each byte.
bool canAffordExposing(const Frame &Launch, const Placement &Place) {
  constexpr uint64_t WorkPerByte = 64;
  uint64_t Bytes = 0;
  for (const HeapPart &Part : Place.Parts)
    Bytes += !Part.Home && Part.How == Access::None ? sizeOf(Part.Bytes) : 0;
  return Bytes <= Launch.work() / WorkPerByte;
}

} // namespace

std::optional<std::string> placeInPlace(SvmHeap &Svm, const Frame &Launch,
                                        Placement &Place, Gpu &Where,
                                        const Options &Settings) {
  const DeviceInfo &Info = Where.info();
  const bool HasAtomics = Launch.Code->mayUseAtomics();
  const bool IsForced = !Settings.CpuBackup || Launch.Pragma.Mandatory;
  const bool HasHeap = SharedHeap::active();
  if (!Where.isLost() && (Info.HostAtomics || !HasAtomics)) {
    // Pages that migrate are worth finding, even if the device needs no list.
    if (!HasHeap || !Info.Migrates || !Info.AnyHostPointer)
      Place.InPlace = argumentsInPlace(Svm, Launch, Where, Settings.ZeroCopy);
    if (!Place.InPlace.empty())
      return std::nullopt;
    auto LacksAtomics = [&](const HeapPart &Part) {
      return !Part.Home && Part.How == Access::Direct && HasAtomics &&
             !Info.AnyHostAtomics;
    };
    Launch.Ranges.download(AllMemory, Launch.Spent);
    if ((HasHeap ||
         (Launch.Code->hops() != 0 && (Settings.ZeroCopy || IsForced))) &&
        followPointers(Launch, Place, Where) &&
        std::ranges::none_of(Place.Parts, LacksAtomics) &&
        (IsForced || canAffordExposing(Launch, Place)))
      reachParts(Launch, Place, Where);
    if (Place.InPlace.empty() && Info.AnyHostPointer)
      Place.InPlace = argumentsInPlace(Svm, Launch, Where, Settings.ZeroCopy);
  }
  if (!Place.InPlace.empty())
    return std::nullopt;
  return "it follows or stores pointers that differ between iterations" +
         describeAtomics(Launch, Info);
}

std::optional<std::string> findObstacle(const Frame &Launch, const Gpu &Where) {
  const DeviceInfo &Info = Where.info();

  if (Launch.Code->needs(GFX_NEEDS_FP64) && !Info.Fp64)
    return "it uses double" + locateDouble(Launch) + ", which " + Info.Name +
           " lacks";
  if (Launch.Code->needs(GFX_NEEDS_INT64_ATOMICS) && !Info.Int64Atomics)
    return "it uses 64-bit atomics, which " + Info.Name + " lacks";
  if (parameterBytes(Launch, Info) > Info.MaxParameterBytes)
    return "it uses more variables than " + Info.Name + " can be given";
  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    if (Launch.Footprints[I].Known != Footprint::Certainty::Unknown ||
        Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES))
      continue;
    return "the extent of '" + Launch.paramName(I) +
           "' is unknown: " + Launch.adviseClause(I);
  }
  return std::nullopt;
}

} // namespace gfx
