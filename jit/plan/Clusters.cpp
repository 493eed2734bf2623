// Drafts the plan in which several threads share the inner loops of an
// iteration.
#include "jit/plan/GpuSurvey.h"

using namespace llvm;

namespace gfx {

/// With several passes over a row, few rows at a time stay in the cache.
static unsigned threadsFor(const InnerLoop &Loop, bool SeveralPasses,
                           const GpuSurvey &S) {
  std::optional<uint64_t> Trips = Loop.constantTrips();
  if (!Trips)
    return S.Varies.of(Loop.trips()) ? RowThreads / 4 : RowThreads;
  unsigned Most =
      S.Gpu.subGroupSize() > 1 ? PreferredGroupSize : 2 * RowThreads;
  if (S.K.iterations() && S.iterations() * RowThreads < S.resident() / 2 &&
      *Trips >= 2 * PreferredGroupSize)
    return Most;
  if (SeveralPasses && *Trips >= 2 * PreferredGroupSize)
    return std::min<uint64_t>(bit_floor(*Trips / Neighbours), Most);
  return std::clamp<uint64_t>(bit_floor(*Trips / 2), 2, RowThreads);
}

Candidate GpuSurvey::draftCluster() const {
  Plan P = startPlan(PlanKind::Cluster);
  SmallVector<InnerLoop> Loops = innerLoops(Flow), Chosen;
  auto ChooseOutermost = [&](auto Suits) {
    for (unsigned Number : seq<unsigned>(Loops.size())) {
      auto Holds = [&](InnerLoop &Outer) {
        return Outer.L->contains(Loops[Number].L);
      };
      if (any_of(Chosen, Holds) || !Suits(Loops[Number]))
        continue;
      Chosen.push_back(Loops[Number]);
      P.SpreadLoops.push_back({Number, 0});
    }
    return !Chosen.empty();
  };
  if (!ChooseOutermost([&](InnerLoop &L) { return shouldSpread(L); }) &&
      !ChooseOutermost(
          [&](InnerLoop &L) { return K.WantsAllPlans && isSpreadable(L); }))
    return refusePlan(P.Kind, "no inner loop has independent trips");
  if (!canRunAsCluster(Chosen, K))
    return refusePlan(P.Kind,
                      "several threads cannot repeat the rest of the body");

  unsigned Size = Gpu.smallestCluster();
  for (const InnerLoop &Loop : Chosen)
    Size = std::max(Size, threadsFor(Loop, Chosen.size() > 1, *this));
  // Threads beyond a shuffle's reach combine through a word of group memory.
  uint64_t Words = bit_floor(spareMemory(P) / sizeof(uint64_t));
  Size = P.ClusterSize =
      std::clamp<uint64_t>(Words * Gpu.subGroupSize(), 1, largestGroup(Size));
  if (Size < Gpu.smallestCluster())
    return refusePlan(P.Kind, "the device's groups are too small");

  for (auto [Loop, Spread] : zip(Chosen, P.SpreadLoops)) {
    uint64_t Trips = divideCeil(Loop.constantTrips().value_or(0), Size);
    bool Whole = Trips > 1 && Trips <= MaxUnrolledTrips / 2;
    if (Loop.L->isInnermost() && sizeOf(Loop.L->getBlocks()) <= LightSize)
      Spread.Unroll = Whole ? Trips : Neighbours;
  }
  if (Size <= Gpu.subGroupSize())
    shapeGroup(P, std::max(fittingGroup(P, PreferredGroupSize / 2) / Size, 1U),
               RowThreads);
  return {P};
}

} // namespace gfx
