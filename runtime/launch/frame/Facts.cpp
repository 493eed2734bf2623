// Facts about pointers take few values, so code always assumes them. Sizes take
// many, and are facts only for heavy launches.
#include "runtime/launch/frame/Facts.h"

#include "runtime/data/Reduction.h"

#include <bit>

namespace gfx {
namespace {

using Kind = Fact::Kind;

constexpr uint64_t Reach32 = uint64_t{1} << 31;
/// What malloc and the stack promise. Anything more varies from run to run.
constexpr uint64_t MostAlignment = 16;

/// A few long iterations keep a GPU's threads for as long as many would, unless
/// the code knows that they are few and spreads them.
constexpr uint64_t LongIteration = 256, LeastWorkIfLong = 1 << 14;

/// Larger arrays fit in no group's memory.
constexpr uint64_t MostTableBytes = 32768;

uint64_t alignmentOf(uint64_t Address) {
  Address |= MostAlignment;
  return Address & -Address;
}

bool isDisjoint(std::span<const Footprint> All, const Footprint &One) {
  const Span Touched = One.touched();
  const bool Writes = !isEmpty(One.Written);
  return std::ranges::none_of(All, [&](const Footprint &Other) {
    return &Other != &One &&
           (overlap(Other.Written, Touched) ||
            (Writes && overlap(One.Written, Other.touched())));
  });
}

bool isNear(const Footprint &Reached, uint64_t Pointer) {
  Span Around = {Pointer - std::min<uint64_t>(Pointer, GFX_NEAR_BYTES),
                 Pointer + GFX_NEAR_BYTES};
  return Reached.Known != Footprint::Certainty::Unknown &&
         covers(Around, Reached.touched());
}

/// The size of a table that many iterations update, rounded up; or 0.
uint64_t tableExtent(uint64_t Iterations, const Footprint &Reached,
                     uint64_t Pointer) {
  Span Touched = Reached.touched();
  bool IsTable = Reached.Known != Footprint::Certainty::Unknown &&
                 !isEmpty(Reached.Written) && Touched.Begin >= Pointer &&
                 Touched.End - Pointer <= MostTableBytes &&
                 Touched.End - Pointer < Iterations;
  return IsTable ? std::bit_ceil(Touched.End - Pointer) : 0;
}

} // namespace

void addParamFacts(std::span<const GfxParam> Params, const GfxArg *Args,
                   std::span<const Footprint> Footprints, bool Heavy,
                   bool Bounded, uint64_t Iterations, Facts &True) {
  for (uint32_t P = 0; P < Params.size(); ++P) {
    uint64_t Value = Args[P].Value;
    if (Params[P].Flags & GFX_PARAM_REQUIRED)
      True.push_back({Kind::Required, P, Value});
    else if (Heavy && Params[P].Kind == GFX_PARAM_SCALAR &&
             (Params[P].Flags & GFX_PARAM_SHAPE))
      True.push_back({Kind::Value, P, Value});
    if (Params[P].Kind == GFX_PARAM_REDUCTION && Params[P].Count == 0)
      True.push_back({Kind::Length, P, accumulatorLength(Params[P], Args[P])});
    if (Params[P].Kind != GFX_PARAM_POINTER)
      continue;
    True.push_back({Kind::Align, P, alignmentOf(Value)});
    if (Bounded && isDisjoint(Footprints, Footprints[P]))
      True.push_back({Kind::Disjoint, P, 0});
    if (isNear(Footprints[P], Value))
      True.push_back({Kind::Near, P, 0});
    if (uint64_t Extent =
            Heavy ? tableExtent(Iterations, Footprints[P], Value) : 0)
      True.push_back({Kind::Extent, P, Extent});
  }
}

Facts gatherFacts(const Options &Settings, const Frame &Launch, bool ForGpu,
                  std::optional<uint64_t> PieceLength) {
  std::span<const GfxParam> Params = Launch.params();
  Facts True(Launch.Memory.resource());
  True.reserve(2 + Launch.Region.Rank + 3 * Params.size());
  bool Heavy = Settings.ForceHeavy || Launch.work() >= LeastWorkForSizes ||
               (ForGpu && Launch.Cost >= LongIteration &&
                Launch.work() >= LeastWorkIfLong);

  if (Launch.iterations() < Reach32)
    True.push_back({Kind::Small, 0, 0});
  if (PieceLength)
    True.push_back({Kind::Piece, 0, 0});
  if (Heavy && PieceLength.value_or(0) != 0)
    True.push_back({Kind::Count, 0, *PieceLength});
  for (uint32_t D = PieceLength ? 1 : 0; Heavy && D < Launch.Region.Rank; ++D)
    True.push_back({Kind::Count, D, Launch.Counts[D]});

  addParamFacts(Params, Launch.Args, Launch.Footprints, Heavy,
                Launch.isBounded(), Launch.iterations(), True);
  return True;
}

} // namespace gfx
