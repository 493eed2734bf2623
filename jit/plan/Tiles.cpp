// Drafts the plans in which a group copies data to its own memory together.
//
// - Tile is for an inner loop whose loads are shared along rows and columns, as
//   in a matrix product. A thread computes up to 8x8 results, or 4x4 in SPIR-V,
//   which has fewer registers.
// - Transpose is for a load that is contiguous, but not across adjacent
//   threads. The group copies a tile along the contiguous direction.
// - Records is for one large loop that always uses most fields of an array of
//   structs, all of 4 or all of 8 bytes.
#include "jit/plan/Demand.h"
#include "passes/common/Costs.h"

using namespace llvm;

namespace gfx {

constexpr uint64_t MaxRecordBytes = 28672;

static bool tilesAreWhole(const Survey &S, const Plan &P) {
  return canOverlap(S.K) && all_of(seq(S.K.Rank), [&](unsigned Dim) {
           return P.Dims[Dim].tile() <= S.count(Dim);
         });
}

/// Stages the loads of \p Around, or of no loop, that \p Gains from it.
static bool stage(const GpuSurvey &S, Plan &P,
                  const std::optional<InnerLoop> &Around, unsigned Words,
                  function_ref<bool(const Access &)> Gains) {
  if (!tilesAreWhole(S, P))
    return false;
  SmallVector<LoadInst *> Loads = collect<LoadInst>(*S.K.Body);
  for (const Access &A : S.Accesses)
    if (!A.isStore() &&
        S.Flow.LI.getLoopFor(A.I->getParent()) ==
            (Around ? Around->L : nullptr) &&
        Gains(A) && canStage(*cast<LoadInst>(A.I), S.K, S.Flow))
      P.StagedLoads.push_back(find(Loads, A.I) - Loads.begin());

  uint64_t Room =
      std::min<uint64_t>(S.spareMemory(P), (Words * 4 + 4) * P.groupSize());
  P.Slice = Around ? MaxUnrolledTrips : 1;
  auto Fits = [&] {
    uint64_t Bytes = 0;
    for (unsigned Number : P.StagedLoads)
      Bytes += stagedBytes(*Loads[Number], P, S.K, S.Flow);
    return Bytes <= Room &&
           (!Around ||
            P.Slice * sizeOf(Around->L->getBlocks()) <= MaxUnrolledSize / 2);
  };
  while (P.Slice > 4 && (!Fits() || P.Slice > Around->constantTrips()))
    P.Slice /= 2;
  if (!Fits() || P.StagedLoads.empty()) {
    P.StagedLoads.clear();
    P.Slice = 1;
  }
  return P.Overlaps = !P.StagedLoads.empty();
}

Candidate GpuSurvey::draftTile(unsigned Side) const {
  std::optional<unsigned> Second = secondDimension();
  if (!Second)
    return refusePlan(
        PlanKind::Tile,
        "no inner loop shares loads along two dimensions of known size");
  if (largestGroup(PreferredGroupSize) < PreferredGroupSize)
    return refusePlan(PlanKind::Tile, "the device's groups are too small");
  Plan P = startPlan(PlanKind::Tile);
  InnerLoop Loop = *mainLoop();
  unsigned Words = 0, Element = 4;
  for (PHINode *Phi : Loop.carried()) {
    Element = std::max<unsigned>(
        Element, K.M->getDataLayout().getTypeStoreSize(Phi->getType()));
    Words += Element / 4;
  }

  Spacing &Across = P.Dims[Fast], &Down = P.Dims[*Second];
  Across = {16, 1, Side};
  Down = {16, 1, Side};
  auto IsTooLarge = [&] {
    unsigned Each = Across.Repeats * Down.Repeats;
    return Each * Words > Gpu.carriedWords() ||
           Each * sizeOf(Loop.L->getBlocks()) > MaxJammedSize / 2 ||
           Each * issuesOf(Loop.L->getBlocks()) > MaxJammedSize / 3 ||
           iterations() / (Each * PreferredGroupSize) < K.Limits.ComputeUnits;
  };
  for (unsigned Dim : {Fast, *Second})
    while (P.Dims[Dim].tile() > count(Dim))
      P.Dims[Dim].Repeats /= 2;
  while (Across.Repeats * Down.Repeats > 1 && IsTooLarge())
    (Across.Repeats > Down.Repeats ? Across : Down).Repeats /= 2;
  for (Spacing *Along : {&Across, &Down}) {
    Along->Run =
        std::clamp(bit_floor(VectorBytes / Element), 1U, Along->Repeats);
    Along->Repeats /= Along->Run;
  }

  stage(*this, P, Loop, Gpu.prefetchedWords() / 2, [&](const Access &A) {
    return (A.strideAlong(K, Fast) == 0) != (A.strideAlong(K, *Second) == 0);
  });
  P.Overlaps = tilesAreWhole(*this, P);
  P.LeastResidentGroups = 2;
  return {P};
}

Candidate GpuSurvey::draftTranspose() const {
  auto Cuts = [&](const Access &A, Value *Index) {
    int64_t Stride = std::abs(A.Offset.factorOf(Index));
    return std::abs(A.strideAlong(K, Fast)) >= CacheLineBytes && Stride != 0 &&
           Stride <= VectorBytes;
  };
  if (!K.iterations() || loopsDiverge())
    return refusePlan(PlanKind::Transpose, "not every count is known");
  Plan P = startPlan(PlanKind::Transpose);
  if (std::optional<InnerLoop> Loop = mainLoop()) {
    P.Dims[Fast].Threads = largestGroup(
        iterations() < resident() / 8 ? RowThreads : 4 * RowThreads);
    if (stage(*this, P, Loop, Gpu.prefetchedWords(),
              [&](const Access &A) { return Cuts(A, Loop->Index); }))
      return {P};
  }
  for (unsigned Dim : drop_begin(P.Order))
    for (unsigned Side : {2 * RowThreads, RowThreads}) {
      unsigned Rows =
          std::max(largestGroup(PreferredGroupSize) / RowThreads, 1U);
      P.Dims.assign(K.Rank, {});
      P.Dims[Fast] = {RowThreads, 1, Side / RowThreads};
      P.Dims[Dim] = {Rows, 1, Side / Rows};
      if (P.groupSize() <= K.Limits.MaxGroupSize &&
          sizeOf(Blocks) * Side * Side / P.groupSize() <= MaxJammedSize &&
          stage(*this, P, std::nullopt, Gpu.prefetchedWords() / 2,
                [&](const Access &A) { return Cuts(A, K.Body->getArg(Dim)); }))
        return {P};
    }
  return refusePlan(PlanKind::Transpose,
                    "no load that cuts across the threads fits in a tile");
}

Candidate GpuSurvey::draftRecords() const {
  if (iterations() == 0 || !Flow.LI.empty())
    return refusePlan(PlanKind::Records,
                      "it needs a known count and no inner loop");
  Plan P = startPlan(PlanKind::Records);
  unsigned Threads = largestGroup(PreferredGroupSize);
  uint64_t Room = std::min(spareMemory(P), MaxRecordBytes);
  for (unsigned Param = 0; Param < K.paramCount(); ++Param) {
    std::optional<Records> Array = findRecords(Param, K, Flow);
    unsigned Used = Array ? popcount(Array->Loaded | Array->Stored) : 0;
    // One vector holds a whole record of some sizes.
    if (Used < 3 || 2 * Used < Array->Fields ||
        VectorBytes % (Array->Fields * Array->Word) == 0 ||
        Array->bytes(Threads) > Room)
      continue;
    Room -= Array->bytes(Threads);
    P.RecordParams.push_back(Param);
    P.Dims[Fast].Threads = Threads;
  }
  if (P.RecordParams.empty())
    return refusePlan(PlanKind::Records,
                      "it uses most fields of no array of structs");
  return {P};
}

} // namespace gfx
