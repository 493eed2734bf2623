// A pointer's footprint is what the compiler has inferred, within what the
// clauses and the resident data show to exist.
#include "runtime/launch/frame/Prepare.h"

#include "runtime/code/Exports.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/frame/Conflicts.h"

#include <cstring>

namespace gfx {
namespace {

using Certainty = Footprint::Certainty;

/// What a pragma's clauses say about one pointer.
struct Match {
  Span Extent = {};
  bool Named = false; ///< A clause is about this very pointer, not an alias.
  bool Empty = false; ///< Such a clause has a length of zero.
  bool Pin = true;    ///< No clause asks for a copy.
};

Match matchClauses(const Clauses &Pragma, uint64_t Pointer, const char *Name) {
  Match Found;
  for (const DataClause &Clause : Pragma.Data) {
    if (Clause.base() != Pointer && !contains(Clause.Bytes, Pointer))
      continue;
    Found.Extent = hull(Found.Extent, Clause.Bytes);
    Found.Pin &= Clause.is(GFX_CLAUSE_PIN);
    if (Clause.base() != Pointer || Clause.has(GFX_CLAUSE_NO_LENGTH) || !Name ||
        !Clause.Source->Name || std::strcmp(Name, Clause.Source->Name) != 0)
      continue;
    Found.Named = true;
    Found.Empty |= isEmpty(Clause.Bytes);
  }
  if (isEmpty(Found.Extent) && !Found.Empty)
    Found.Extent = findExportedVariable(Pointer, Name);
  return Found;
}

/// For a pointer whose accesses the compiler could not bound.
Footprint wholeExtent(const GfxParam &Param, Span Extent, const Match &Clause) {
  bool Known = !isEmpty(Extent) || Clause.Empty;
  return {Param.Flags & GFX_PARAM_READ ? Extent : Span{},
          Param.Flags & GFX_PARAM_WRITTEN ? Extent : Span{},
          Known ? Certainty::Valid : Certainty::Unknown, false, Clause.Pin};
}

/// A loose span may start below address 0.
Span withoutWrap(Span Bytes) {
  return {Bytes.Begin > INT64_MAX ? 0 : Bytes.Begin,
          Bytes.End > INT64_MAX ? 0 : Bytes.End};
}

Span withObject(Span Extent, const GfxArg &Arg) {
  return contains(Extent, Arg.Value)
             ? hull(Extent, {Arg.Value,
                             Arg.Value + (Arg.Flags >> GFX_ARG_OBJECT_SHIFT)})
             : Extent;
}

Footprint findFootprint(const GfxParam &Param, GfxArg Arg, const Match &Clause,
                        Registry &Ranges) {
  Arg.Read = withoutWrap(Arg.Read);
  Arg.Written = withoutWrap(Arg.Written);
  bool Bounded = Arg.Flags & GFX_ARG_BOUNDED;
  bool Accessed = Param.Flags & (GFX_PARAM_READ | GFX_PARAM_WRITTEN);
  Span Touched = hull(Arg.Read, Arg.Written);
  if (Arg.Value == 0 || (Bounded ? isEmpty(Touched) : !Accessed))
    return {{}, {}, Certainty::Valid, false, false};
  if (!Bounded)
    return wholeExtent(
        Param,
        withObject(hull(Clause.Extent, Ranges.extentAround(Arg.Value)), Arg),
        Clause);

  Footprint Result = {Arg.Read, Arg.Written, Certainty::Valid,
                      (Arg.Flags & GFX_ARG_OVERWRITTEN) != 0, Clause.Pin};
  bool Valid = Arg.Flags & GFX_ARG_VALID;
  bool Exact = Arg.Flags & (GFX_ARG_EXACT | GFX_ARG_OVERWRITTEN);
  if (covers(Clause.Extent, Touched) || (Valid && (Exact || !Clause.Named)))
    return Result;

  Span Extent = hull(Clause.Extent, Ranges.extentAround(Arg.Value, Touched));
  if (covers(Extent, Touched) || (Valid && isEmpty(Extent)))
    return Result;
  if (Exact || (isEmpty(Extent) && !Clause.Empty)) {
    // The pointer may lie outside its array, as when that counts from 1.
    if (!covers(Ranges.extentAround(Touched.Begin, Touched), Touched))
      Result.Known = Certainty::Bounded;
    return Result;
  }
  Extent = withObject(Extent, Arg);
  Result.Read = intersect(Result.Read, Extent);
  Result.Written = intersect(Result.Written, Extent);
  return Result;
}

/// Whether a span would make the loop serial, by running over a variable that
/// is not at the pointer.
bool isInTheWay(const Frame &Launch, const Footprint &Reached,
                uint64_t Pointer) {
  auto IsInTheWay = [&](const GfxVariable &Variable) {
    return overlap(Reached.touched(), Variable.Bytes) &&
           !contains(Variable.Bytes, Pointer);
  };
  return std::ranges::any_of(Launch.variables(), IsInTheWay) ||
         std::ranges::any_of(Launch.Reductions, IsInTheWay) ||
         std::ranges::any_of(Launch.Peeks, [&](const Frame::Peek &Seen) {
           return Seen.Guarded && overlap(Seen.Bytes, Reached.Written) &&
                  !contains(Seen.Bytes, Pointer);
         });
}

/// Whether a loose span is worse than none.
bool isTooLoose(const Frame &Launch, const Footprint &Reached,
                uint64_t Pointer) {
  constexpr uint64_t AlwaysAffordable = 4 << 20, BytesPerInstruction = 64;
  return sizeOf(Reached.touched()) >
             std::max(AlwaysAffordable,
                      saturatingProduct(Launch.work(), BytesPerInstruction)) ||
         isInTheWay(Launch, Reached, Pointer);
}

/// A pointer into a block of the shared heap reaches nothing else.
Footprint withinBlock(const SharedHeap &Heap, const GfxParam &Param,
                      const GfxArg &Arg, Footprint Reached) {
  const Span Block = Heap.extentOf(Arg.Value);
  if (isEmpty(Block))
    return Reached;
  if (Reached.Known == Certainty::Unknown)
    return wholeExtent(Param, Block, {.Pin = Reached.Pin});
  // Such a pointer may lie far outside its array, in another block.
  if ((Arg.Flags & GFX_ARG_EXACT) ? !covers(Block, Reached.touched())
                                  : !overlap(Block, Reached.touched()))
    return Reached;
  return {intersect(Reached.Read, Block), intersect(Reached.Written, Block),
          Certainty::Valid, Reached.Overwritten, Reached.Pin};
}

void settleDoubt(const Frame &Launch, size_t Index, Footprint &Reached) {
  if (Reached.Known == Certainty::Valid)
    return;
  const SharedHeap *Heap = SharedHeap::active();
  const GfxArg &Arg = Launch.Args[Index];
  Footprint InBlock =
      Heap ? withinBlock(*Heap, Launch.params()[Index], Arg, Reached) : Reached;
  if (Reached.Known == Certainty::Bounded &&
      isTooLoose(Launch, Reached, Arg.Value))
    Reached = {{}, {}, Certainty::Unknown, false, false};
  // A whole block is worse than no extent if it would make the loop serial.
  if (InBlock.Known != Certainty::Valid ||
      isInTheWay(Launch, InBlock, /*Pointer=*/0))
    return;
  InBlock.Guess = &(Launch.Memory.array<Footprint>(1).front() = Reached);
  Reached = InBlock;
}

void checkLengths(const Frame &Launch) {
  for (size_t I = 0;
       I < Launch.Footprints.size() && !Launch.Pragma.Data.empty(); ++I) {
    const GfxArg &Arg = Launch.Args[I];
    Span Touched = hull(Arg.Read, Arg.Written);
    if (Launch.params()[I].Kind != GFX_PARAM_POINTER ||
        !(Arg.Flags & GFX_ARG_EXACT) || isEmpty(Touched) || !Arg.Value)
      continue;
    Match Clause = matchClauses(Launch.Pragma, Arg.Value, Launch.nameOrNull(I));
    // After a conflict, the values that the span came from may change.
    if (!Clause.Named ||
        (Launch.Pragma.reaches(Touched.Begin) &&
         Launch.Pragma.reaches(Touched.End - 1)) ||
        hasConflict(Launch))
      continue;
    auto Describe = [&](Span Bytes) -> std::string {
      if (isEmpty(Bytes))
        return "none";
      return "bytes " +
             std::to_string(static_cast<int64_t>(Bytes.Begin - Arg.Value)) +
             " to " +
             std::to_string(static_cast<int64_t>(Bytes.End - 1 - Arg.Value));
    };
    throw Error("the loop overruns the length of '" + Launch.paramName(I) +
                "': it touches " + Describe(Touched) +
                ", and the clause covers " + Describe(Clause.Extent));
  }
}

/// For the pointers to a device's memory that no clause has announced.
void translateDevicePointers(Frame &Launch) {
  for (size_t I = 0; I < Launch.params().size(); ++I) {
    GfxArg &Arg = Launch.Args[I];
    const uint64_t Shift =
        Launch.Ranges.Addressed.toHost(Arg.Value) - Arg.Value;
    if (Shift == 0 || Launch.params()[I].Kind == GFX_PARAM_SCALAR)
      continue;
    Launch.DevicePointer = I;
    Arg.Value += Shift;
    for (Span *Bytes : {&Arg.Read, &Arg.Written})
      if (!isEmpty(*Bytes))
        *Bytes = {Bytes->Begin + Shift, Bytes->End + Shift};
  }
}

void findFootprints(Frame &Launch) {
  std::span<const GfxParam> Params = Launch.params();
  Launch.Footprints = Launch.Memory.array<Footprint>(Params.size());
  Launch.Reductions = Launch.Memory.array<GfxVariable>(
      std::ranges::count(Params, GFX_PARAM_REDUCTION, &GfxParam::Kind));
  auto NextReduction = Launch.Reductions.begin();
  for (size_t I = 0; I < Params.size(); ++I) {
    Launch.Footprints[I].Known = Certainty::Valid;
    if (Params[I].Kind == GFX_PARAM_REDUCTION)
      *NextReduction++ = reductionVariable(Params[I], Launch.Args[I]);
    if (Params[I].Kind != GFX_PARAM_POINTER)
      continue;
    const char *Name = Launch.nameOrNull(I);
    Launch.Footprints[I] = findFootprint(
        Params[I], Launch.Args[I],
        matchClauses(Launch.Pragma, Launch.Args[I].Value, Name), Launch.Ranges);
  }
  for (size_t I = 0; I < Params.size(); ++I)
    settleDoubt(Launch, I, Launch.Footprints[I]);
  checkLengths(Launch);
}

void keepSeeds(const Frame &Launch, std::span<GfxVariable> List) {
  for (GfxVariable &Variable : List)
    for (Span Bytes : Launch.Kept)
      if (same(Bytes, Variable.Bytes))
        Variable.Op = keepingSeed(Variable.Op);
}

} // namespace

Frame prepareFrame(const GfxRegion &Region, const Image *Code,
                   const LinkedKernel *Linked, const void *Captures,
                   uint64_t Count, const Clauses &Pragma, Registry &Ranges,
                   Scratch &Memory, Costs &Spent) {
  Frame Launch = {{},       Region, Linked, Linked ? Linked->image() : Code,
                  Captures, Pragma, Ranges, Memory,
                  Spent};
  Launch.Counts[0] = Count;
  Launch.Piece = {0, Count};
  auto Variables = Memory.array<GfxVariable>(Region.VariableCount);
  Launch.Variables = Variables.data();
  Launch.Args = Memory.array<GfxArg>(Launch.params().size()).data();
  if (Region.Prepare)
    Region.Prepare(Captures, &Launch);
  if (Linked)
    Linked->complete(Launch);
  if (Ranges.Addressed.isInUse())
    translateDevicePointers(Launch);
  if (Launch.iterations() != 0)
    findFootprints(Launch);
  keepSeeds(Launch, Variables);
  keepSeeds(Launch, Launch.Reductions);
  return Launch;
}

} // namespace gfx
