// Compares the footprints of a launch with its variables and peeked values.
#include "runtime/launch/frame/Conflicts.h"

#include "runtime/data/Reduction.h"

namespace gfx {
namespace {

/// Whether both describe one variable, or else different memory.
bool areCompatible(const GfxVariable &A, const GfxVariable &B) {
  return !overlap(A.Bytes, B.Bytes) || same(A.Bytes, B.Bytes);
}

bool anyTwoOverlap(std::span<const GfxVariable> List) {
  for (size_t I = 0; I < List.size(); ++I)
    for (size_t J = 0; J < I; ++J)
      if (overlap(List[I].Bytes, List[J].Bytes))
        return true;
  return false;
}

bool conflictsWith(const Frame &Launch, const GfxVariable &Variable) {
  for (const Frame::Peek &Seen : Launch.Peeks)
    if (overlap(Seen.Bytes, Variable.Bytes))
      return true;
  for (const Footprint &Pointer : Launch.Footprints) {
    bool IsItsOwnStore = Variable.Op == GFX_OP_LAST && isEmpty(Pointer.Read) &&
                         same(Pointer.Written, Variable.Bytes);
    if (!IsItsOwnStore && (overlap(Pointer.Read, Variable.Bytes) ||
                           overlap(Pointer.Written, Variable.Bytes)))
      return true;
  }
  return !std::ranges::all_of(Launch.Reductions,
                              [&](const GfxVariable &Reduction) {
                                return areCompatible(Reduction, Variable);
                              });
}

} // namespace

bool hasConflict(const Frame &Launch) {
  if (Launch.Conflict)
    return true;
  for (const Frame::Peek &Seen : Launch.Peeks)
    for (const Footprint &Pointer : Launch.Footprints)
      if (Seen.Guarded && overlap(Seen.Bytes, Pointer.Written))
        return true;
  auto Conflicts = [&](const GfxVariable &V) {
    return conflictsWith(Launch, V);
  };
  return anyTwoOverlap(Launch.variables()) ||
         anyTwoOverlap(Launch.Reductions) ||
         std::ranges::any_of(Launch.variables(), Conflicts) ||
         std::ranges::any_of(Launch.Reductions, Conflicts);
}

std::string describeConflict(const Frame &Launch) {
  return (Launch.Conflict
              ? Launch.Conflict
              : "a pointer overlaps a variable that it keeps in a register") +
         std::string(", so it runs serially");
}

std::optional<std::string> findPossibleDependence(const Frame &Launch) {
  if (Launch.Region.Obstacle)
    return Launch.Region.Obstacle;
  if (Launch.Conflict)
    return Launch.Conflict;
  if (hasConflict(Launch))
    return "a pointer overlaps one of its variables";
  const std::span<const Footprint> All = Launch.Footprints;
  auto Name = [&](size_t I) { return "'" + Launch.paramName(I) + "'"; };
  for (size_t I = 0; I < All.size(); ++I) {
    if (All[I].Known == Footprint::Certainty::Unknown)
      return "the extent of " + Name(I) + " is unknown";
    for (size_t J = 0; J < All.size(); ++J)
      if (I != J && overlap(All[I].Written, All[J].touched()))
        return Name(I) + " overlaps " + Name(J);
    for (const Frame::Peek &Seen : Launch.Peeks)
      if (overlap(Seen.Bytes, All[I].Written))
        return "it may write through " + Name(I) + " what all iterations read";
  }
  return std::nullopt;
}

bool hasUncheckedHazard(const Frame &Launch) {
  if (Launch.isBounded())
    return false;
  if (!Launch.Code || (Launch.Region.Flags & GFX_REGION_SERIAL_HOST))
    return true;
  bool WritesAnywhere = Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES);
  for (size_t I = 0; I < Launch.Footprints.size(); ++I)
    WritesAnywhere |=
        Launch.Footprints[I].Known == Footprint::Certainty::Unknown &&
        (Launch.params()[I].Flags & GFX_PARAM_WRITTEN);
  return WritesAnywhere &&
         std::ranges::any_of(Launch.Peeks, &Frame::Peek::Guarded);
}

bool hostVersionIsSerial(const Frame &Launch) {
  auto CanCombine = [](const GfxVariable &Variable) {
    return Variable.Op == GFX_OP_PRIVATE || Variable.Op == GFX_OP_LAST ||
           isReduction(Variable.Op, Variable.Type);
  };
  return (Launch.Region.Flags & GFX_REGION_SERIAL_HOST) ||
         !std::ranges::all_of(Launch.variables(), CanCombine);
}

} // namespace gfx
