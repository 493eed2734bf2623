// Prepares a launch: matches each pointer to memory, and looks for conflicts.
#include "runtime/launch/frame/Frame.h"

#include "gfx/advice.h"
#include "runtime/code/Exports.h"
#include "runtime/code/LinkedKernel.h"
#include "runtime/data/Reduction.h"
#include "runtime/support/HostMemory.h"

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
        Param, hull(Clause.Extent, Ranges.extentAround(Arg.Value)), Clause);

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
  Result.Read = intersect(Result.Read, Extent);
  Result.Written = intersect(Result.Written, Extent);
  return Result;
}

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

} // namespace

Frame::Frame(const GfxRegion &Region, const Image *Code, const void *Captures,
             uint64_t Count, const Clauses &Pragma, Registry &Ranges,
             Scratch &Memory, Costs &Spent, const LinkedKernel *Linked)
    : GfxFrame{}, Region(Region), Linked(Linked),
      Code(Linked ? Linked->image() : Code), Captures(Captures), Pragma(Pragma),
      Ranges(Ranges), Memory(Memory), Spent(Spent), Peeks(Memory.resource()),
      Kept(Memory.resource()) {
  Counts[0] = Count;
  Piece = {0, Count};
  Variables = Memory.array<GfxVariable>(Region.VariableCount).data();
  Args = Memory.array<GfxArg>(params().size()).data();
  if (Region.Prepare)
    Region.Prepare(Captures, this);
  if (Linked)
    Linked->complete(*this);
  if (iterations() != 0)
    findFootprints();
  keepSeeds({Variables, Region.VariableCount});
  keepSeeds(Reductions);
}

void Frame::keepSeeds(std::span<GfxVariable> List) const {
  for (GfxVariable &Variable : List)
    for (Span Bytes : Kept)
      if (same(Bytes, Variable.Bytes))
        Variable.Op = keepingSeed(Variable.Op);
}

void Frame::checkSeed(Span Bytes, uint32_t Type, uint32_t Rule) {
  if (Rule == GFX_SEED_KEPT)
    return Kept.push_back(Bytes);
  Ranges.download(Bytes, Spent);
  if (!obeysSeedRule(Bytes, Type, Rule))
    Conflict = Rule == GFX_SEED_NUMBER
                   ? "its minimum or maximum starts as a NaN"
                   : "its logical reduction starts as neither 0 nor 1";
}

void Frame::findFootprints() {
  std::span<const GfxParam> Params = params();
  Footprints = Memory.array<Footprint>(Params.size());
  Reductions = Memory.array<GfxVariable>(
      std::ranges::count(Params, GFX_PARAM_REDUCTION, &GfxParam::Kind));
  auto NextReduction = Reductions.begin();
  for (size_t I = 0; I < Params.size(); ++I) {
    Footprints[I].Known = Certainty::Valid;
    if (Params[I].Kind == GFX_PARAM_REDUCTION)
      *NextReduction++ = reductionVariable(Params[I], Args[I]);
    if (Params[I].Kind != GFX_PARAM_POINTER)
      continue;
    const char *Name = nameOrNull(I);
    Footprints[I] = findFootprint(
        Params[I], Args[I], matchClauses(Pragma, Args[I].Value, Name), Ranges);
  }
  for (size_t I = 0; I < Params.size(); ++I)
    if (Footprints[I].Known == Certainty::Bounded &&
        isTooLoose(Footprints[I], Args[I].Value))
      Footprints[I] = {{}, {}, Certainty::Unknown, false, false};
  checkLengths();
}

/// Whether a loose span is worse than none: it dwarfs the loop, or it would
/// make the loop serial by running over a variable far from the pointer.
bool Frame::isTooLoose(const Footprint &Reached, uint64_t Pointer) const {
  constexpr uint64_t AlwaysAffordable = 4 << 20, BytesPerInstruction = 64;
  if (sizeOf(Reached.touched()) >
      std::max(AlwaysAffordable,
               saturatingProduct(work(), BytesPerInstruction)))
    return true;
  auto IsInTheWay = [&](const GfxVariable &Variable) {
    return overlap(Reached.touched(), Variable.Bytes) &&
           !contains(Variable.Bytes, Pointer);
  };
  return std::ranges::any_of(variables(), IsInTheWay) ||
         std::ranges::any_of(Reductions, IsInTheWay) ||
         std::ranges::any_of(Peeks, [&](const Peek &Seen) {
           return Seen.Guarded && overlap(Seen.Bytes, Reached.Written) &&
                  !contains(Seen.Bytes, Pointer);
         });
}

void Frame::checkLengths() const {
  for (size_t I = 0; I < Footprints.size() && !Pragma.Data.empty(); ++I) {
    const GfxArg &Arg = Args[I];
    Span Touched = hull(Arg.Read, Arg.Written);
    if (params()[I].Kind != GFX_PARAM_POINTER || !(Arg.Flags & GFX_ARG_EXACT) ||
        isEmpty(Touched) || !Arg.Value)
      continue;
    Match Clause = matchClauses(Pragma, Arg.Value, nameOrNull(I));
    // After a conflict, the values that the span came from may change.
    if (!Clause.Named ||
        (Pragma.reaches(Touched.Begin) && Pragma.reaches(Touched.End - 1)) ||
        hasConflict())
      continue;
    auto Describe = [&](Span Bytes) -> std::string {
      if (isEmpty(Bytes))
        return "none";
      return "bytes " +
             std::to_string(static_cast<int64_t>(Bytes.Begin - Arg.Value)) +
             " to " +
             std::to_string(static_cast<int64_t>(Bytes.End - 1 - Arg.Value));
    };
    throw Error("the loop overruns the length of '" + paramName(I) +
                "': it touches " + Describe(Touched) +
                ", and the clause covers " + Describe(Clause.Extent));
  }
}

bool Frame::hasLooseSpan() const {
  return HasStandIns || std::ranges::count(Footprints, Certainty::Bounded,
                                           &Footprint::Known) != 0;
}

uint64_t Frame::peek(uint64_t Address, uint32_t Size, uint32_t Flags) {
  uint64_t Value = 0;
  Span Bytes = {Address, Address + std::min<uint64_t>(Size, sizeof Value)};
  Peeks.push_back({Bytes, (Flags & GFX_PEEK_GUARDED) != 0});
  Ranges.download(Bytes, Spent);
  if (Flags & GFX_PEEK_SPECULATIVE)
    return tryRead(&Value, Bytes) ? Value : 0;
  std::memcpy(&Value, pointerTo(Address), sizeOf(Bytes));
  return Value;
}

void Frame::takeHostChanges() const {
  for (const Footprint &Reached : Footprints)
    if (!Ranges.isUnclaimed(Reached.touched()))
      Ranges.invalidate(Reached.touched());
}

void Frame::returnResults() const {
  for (const Footprint &Reached : Footprints)
    if (!Ranges.isUnclaimed(Reached.Written))
      Ranges.download(Reached.Written, Spent);
}

const char *Frame::nameOrNull(size_t Index) const {
  if (Linked && Index >= Region.Image->ParamCount)
    return Linked->globalName(Index);
  return Region.ParamNames ? Region.ParamNames[Index] : nullptr;
}

std::string Frame::paramName(size_t Index) const {
  const char *Name = nameOrNull(Index);
  return Name && *Name ? Name : "pointer " + std::to_string(Index);
}

std::string Frame::adviseClause(size_t Index) const {
  return "add '" +
         gfx::adviseClause(paramName(Index), params()[Index].Flags,
                           Pragma.FromOpenMP && !Pragma.IsHostLoop) +
         "'";
}

uint64_t Frame::iterations() const {
  uint64_t Product = 1;
  for (uint64_t Count : counts())
    Product = saturatingProduct(Product, Count);
  return Product;
}

uint64_t Frame::work() const {
  return saturatingProduct(iterations(), std::max<uint64_t>(Cost, 1));
}

bool Frame::reducesOrLogs() const {
  return std::ranges::any_of(params(), [](const GfxParam &Param) {
    return Param.Kind == GFX_PARAM_REDUCTION || Param.Kind == GFX_PARAM_LOG;
  });
}

bool Frame::isBounded() const {
  return Code && !Code->needs(GFX_NEEDS_HOST_ADDRESSES) &&
         std::ranges::count(Footprints, Certainty::Unknown,
                            &Footprint::Known) == 0;
}

bool Frame::hasUncheckedHazard() const {
  if (isBounded())
    return false;
  if (!Code || (Region.Flags & GFX_REGION_SERIAL_HOST))
    return true;
  bool WritesAnywhere = Code->needs(GFX_NEEDS_HOST_ADDRESSES);
  for (size_t I = 0; I < Footprints.size(); ++I)
    WritesAnywhere |= Footprints[I].Known == Certainty::Unknown &&
                      (params()[I].Flags & GFX_PARAM_WRITTEN);
  return WritesAnywhere && std::ranges::any_of(Peeks, &Peek::Guarded);
}

bool Frame::hostVersionIsSerial() const {
  auto CanCombine = [](const GfxVariable &Variable) {
    return Variable.Op == GFX_OP_PRIVATE || Variable.Op == GFX_OP_LAST ||
           isReduction(Variable.Op, Variable.Type);
  };
  return (Region.Flags & GFX_REGION_SERIAL_HOST) ||
         !std::ranges::all_of(variables(), CanCombine);
}

bool Frame::conflictsWith(const GfxVariable &Variable) const {
  for (const Peek &Seen : Peeks)
    if (overlap(Seen.Bytes, Variable.Bytes))
      return true;
  for (const Footprint &Pointer : Footprints) {
    bool IsItsOwnStore = Variable.Op == GFX_OP_LAST && isEmpty(Pointer.Read) &&
                         same(Pointer.Written, Variable.Bytes);
    if (!IsItsOwnStore && (overlap(Pointer.Read, Variable.Bytes) ||
                           overlap(Pointer.Written, Variable.Bytes)))
      return true;
  }
  return !std::ranges::all_of(Reductions, [&](const GfxVariable &Reduction) {
    return areCompatible(Reduction, Variable);
  });
}

std::string Frame::describeConflict() const {
  return (Conflict
              ? Conflict
              : "a pointer overlaps a variable that it keeps in a register") +
         std::string(", so it runs serially");
}

bool Frame::hasConflict() const {
  if (Conflict)
    return true;
  for (const Peek &Seen : Peeks)
    for (const Footprint &Pointer : Footprints)
      if (Seen.Guarded && overlap(Seen.Bytes, Pointer.Written))
        return true;
  auto Conflicts = [&](const GfxVariable &V) { return conflictsWith(V); };
  return anyTwoOverlap(variables()) || anyTwoOverlap(Reductions) ||
         std::ranges::any_of(variables(), Conflicts) ||
         std::ranges::any_of(Reductions, Conflicts);
}

} // namespace gfx
