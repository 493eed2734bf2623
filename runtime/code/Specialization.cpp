// Facts about pointers take few values, so code always assumes them. Sizes take
// many: they are assumed only for heavy launches, and only while they repeat.
#include "runtime/code/Specialization.h"

#include "runtime/data/Reduction.h"

#include <bit>

namespace gfx {
namespace {

using Kind = Fact::Kind;

constexpr uint64_t Reach32 = uint64_t{1} << 31;
/// What malloc and the stack promise. Anything more varies from run to run.
constexpr uint64_t MostAlignment = 16;

/// Larger arrays fit in no group's memory.
constexpr uint64_t MostTableBytes = 32768;

uint64_t alignmentOf(uint64_t Address) {
  Address |= MostAlignment;
  return Address & -Address;
}

bool isDisjoint(std::span<const Footprint> All, const Footprint &One) {
  return std::ranges::none_of(All, [&](const Footprint &Other) {
    return &Other != &One && (overlap(One.Written, Other.touched()) ||
                              overlap(Other.Written, One.touched()));
  });
}

bool isNear(const Footprint &Reached, uint64_t Pointer) {
  Span Around = {Pointer - std::min<uint64_t>(Pointer, GFX_NEAR_BYTES),
                 Pointer + GFX_NEAR_BYTES};
  return Reached.Known != Footprint::Certainty::Unknown &&
         covers(Around, Reached.touched());
}

/// The size of a table that many iterations update, rounded up; or 0.
uint64_t tableExtent(const Frame &Launch, const Footprint &Reached,
                     uint64_t Pointer) {
  Span Touched = Reached.touched();
  bool IsTable = Reached.Known != Footprint::Certainty::Unknown &&
                 !isEmpty(Reached.Written) && Touched.Begin >= Pointer &&
                 Touched.End - Pointer <= MostTableBytes &&
                 Touched.End - Pointer < Launch.iterations();
  return IsTable ? std::bit_ceil(Touched.End - Pointer) : 0;
}

bool implies(const Facts &True, const Fact &Assumed) {
  return std::ranges::any_of(True, [&](const Fact &Known) {
    return Known == Assumed ||
           (Known.What == Kind::Align && Assumed.What == Kind::Align &&
            Known.Index == Assumed.Index && Known.Number > Assumed.Number);
  });
}

} // namespace

std::string Fact::option() const {
  std::string Which = std::to_string(Index);
  std::string Pair = Which + ":" + std::to_string(Number);
  switch (What) {
  case Kind::Small:
    return "--small";
  case Kind::Count:
    return "--count=" + Pair;
  case Kind::Value:
    return "--value=" + Pair;
  case Kind::Align:
    return "--align=" + Pair;
  case Kind::Disjoint:
    return "--disjoint=" + Which;
  case Kind::Length:
    return "--length=" + Pair;
  case Kind::Piece:
    return "--piece";
  case Kind::Extent:
    return "--extent=" + Pair;
  case Kind::Near:
    return "--near=" + Which;
  }
  __builtin_unreachable();
}

Facts gatherFacts(const Options &Settings, const Frame &Launch) {
  std::span<const GfxParam> Params = Launch.params();
  Facts True(Launch.Memory.resource());
  True.reserve(2 + Launch.Region.Rank + 3 * Params.size());
  bool Heavy =
      Settings.ForceHeavy || Launch.work() >= Specializer::LeastWorkForSizes;
  bool Bounded = Launch.isBounded();

  if (Launch.iterations() < Reach32)
    True.push_back({Kind::Small, 0, 0});
  if (Launch.Split)
    True.push_back({Kind::Piece, 0, 0});
  if (Heavy && Launch.PieceLength)
    True.push_back({Kind::Count, 0, Launch.PieceLength});
  for (uint32_t D = Launch.Split ? 1 : 0; Heavy && D < Launch.Region.Rank; ++D)
    True.push_back({Kind::Count, D, Launch.Counts[D]});

  for (uint32_t P = 0; P < Params.size(); ++P) {
    uint64_t Value = Launch.Args[P].Value;
    if (Heavy && Params[P].Kind == GFX_PARAM_SCALAR &&
        (Params[P].Flags & GFX_PARAM_SHAPE))
      True.push_back({Kind::Value, P, Value});
    if (Params[P].Kind == GFX_PARAM_REDUCTION && Params[P].Count == 0)
      True.push_back(
          {Kind::Length, P, accumulatorLength(Params[P], Launch.Args[P])});
    if (Params[P].Kind != GFX_PARAM_POINTER)
      continue;
    True.push_back({Kind::Align, P, alignmentOf(Value)});
    if (Bounded && isDisjoint(Launch.Footprints, Launch.Footprints[P]))
      True.push_back({Kind::Disjoint, P, 0});
    if (isNear(Launch.Footprints[P], Value))
      True.push_back({Kind::Near, P, 0});
    if (uint64_t Extent =
            Heavy ? tableExtent(Launch, Launch.Footprints[P], Value) : 0)
      True.push_back({Kind::Extent, P, Extent});
  }
  return True;
}

size_t Specializer::choose(Facts True) {
  if (std::optional<size_t> Exact = find(True))
    return *Exact;
  if (Variants.size() >= MostVariants)
    return bestExisting(True);

  std::erase_if(True, [&](const Fact &Known) {
    return Known.isSize() && keepsChanging(Known);
  });
  if (std::optional<size_t> General = find(True))
    return *General;
  Variants.emplace_back(True.begin(), True.end());
  return Variants.size() - 1;
}

std::optional<size_t> Specializer::find(const Facts &Wanted) const {
  auto Found = std::ranges::find(Variants, Wanted);
  if (Found == Variants.end())
    return std::nullopt;
  return Found - Variants.begin();
}

/// Also records the value.
bool Specializer::keepsChanging(const Fact &Size) {
  size_t Values = std::ranges::count_if(SizesSeen, [&](const Fact &Seen) {
    return Seen.What == Size.What && Seen.Index == Size.Index;
  });
  if (Values <= MostValues && std::ranges::count(SizesSeen, Size) == 0) {
    SizesSeen.push_back(Size);
    ++Values;
  }
  return Values > MostValues;
}

/// The variant that assumes the most, and nothing false.
size_t Specializer::bestExisting(const Facts &True) {
  std::optional<size_t> Best;
  for (size_t I = 0; I < Variants.size(); ++I) {
    bool Right = std::ranges::all_of(
        Variants[I], [&](const Fact &F) { return implies(True, F); });
    Right &= std::ranges::all_of(True, [&](const Fact &F) {
      return !F.isRequired() || implies(Variants[I], F);
    });
    if (Right && (!Best || Variants[I].size() > Variants[*Best].size()))
      Best = I;
  }
  if (Best)
    return *Best;
  std::ranges::copy_if(True, std::back_inserter(Variants.emplace_back()),
                       &Fact::isRequired);
  return Variants.size() - 1;
}

} // namespace gfx
