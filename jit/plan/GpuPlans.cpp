// Lists and scores the plans for a GPU, and applies the chosen one: finds what
// it names in the body, and sizes its grid.
//
// Most plans need known counts, so embedded code and light launches get few of
// them. Where there can be more tiles than groups, each group strides over the
// tiles. A kernel with a reduction or with bins has only a few groups for each
// compute unit, since each group's partial result must be combined.
#include "jit/kernel/Builder.h"
#include "jit/plan/Demand.h"
#include "passes/common/Team.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace gfx {

/// Groups for each compute unit with arrays of accumulators, which cost more to
/// combine; and with bins, given how many of those fit in a unit.
constexpr unsigned ArrayGroupsPerUnit = 2, BinGroupsPerUnit = 6;
/// Every thread has a copy of every accumulator.
constexpr uint64_t MaxAccumulatorBytes = 16384;

/// A team that is larger than any group gives each thread several of its own.
static Candidate draftTeam(const Kernel &K, const GpuSurvey &S) {
  uint64_t Bytes = TeamOverheadBytes;
  for (AllocaInst *Local : findSharedLocals(*K.Body))
    Bytes += sharedBytes(*Local);
  if (Bytes > K.Limits.LocalMemory)
    return refusePlan(PlanKind::Team, "its variables exceed the group memory");
  Plan P = S.startPlan(PlanKind::Team);
  const unsigned Most = K.Limits.MaxGroupSize;
  P.ClusterSize =
      K.TeamSize <= Most
          ? K.TeamSize
          : std::min<unsigned>(
                alignTo(divideCeil(K.TeamSize, divideCeil(K.TeamSize, Most)),
                        RowThreads),
                Most);
  return {P};
}

static void listPlans(Kernel &K, const GpuSurvey &S) {
  std::vector<Candidate> &All = K.Candidates;
  // One thread would take as long as a whole team.
  if (K.TeamSize != 0) {
    All = {draftTeam(K, S), {S.startPlan(PlanKind::Plain), 100}};
    if (All.front().Score)
      All.front().Score = 100 * All.front().What.ClusterSize;
    return;
  }
  All = {S.draftTile(8), S.draftTile(4)};
  All.back().IsVariation = true;
  S.draftClusters(All);
  All.insert(All.end(),
             {S.draftTranspose(), S.draftRecords(), S.draftCoarse()});
  S.draftCoarseVariations(All);
  for (Candidate &Each : All)
    if (Each.Score)
      S.addBins(Each.What);
  StringSet<> Seen;
  erase_if(All, [&](const Candidate &Each) {
    return !Seen.insert(describe(Each.What)).second;
  });
  All.push_back(S.draftPlain());
  scorePlans(All, S);
}

static void findParts(Kernel &K, const ControlFlow &Flow) {
  Mapping &Map = K.Map;
  SmallVector<InnerLoop> Loops = innerLoops(Flow);
  for (auto [Number, Unroll, How] : Map.SpreadLoops) {
    Map.Spread.push_back(Loops[Number].Index);
    if (Unroll)
      addLoopOption(*Loops[Number].L->getLoopLatch()->getTerminator(),
                    "llvm.loop.unroll.count", Unroll);
  }
  SmallVector<LoadInst *> Loads = collect<LoadInst>(*K.Body);
  for (unsigned Number : Map.StagedLoads)
    Map.Staged.push_back(Loads[Number]);
  for (unsigned Param : Map.RecordParams)
    Map.Copied.push_back(*findRecords(Param, K, Flow));
  for (auto [Param, Copies] : Map.BinParams)
    Map.Private.emplace_back(*findBins(Param, K)).Copies = Copies;
}

static uint64_t mostTiles(const Kernel &K) {
  if (!K.iterations()) {
    if (!K.Known.Small)
      return UINT64_MAX;
    return K.Rank == 1 ? divideCeil(INT32_MAX, K.Map.Dims[0].tile())
                       : INT32_MAX;
  }
  uint64_t Tiles = 1;
  for (auto [Dim, Along] : enumerate(K.Map.Dims))
    Tiles = SaturatingMultiply(
        Tiles, divideCeil(*K.Known.count(Dim) + Along.Lead, Along.tile()));
  return Tiles;
}

static void sizeGrid(Kernel &K, const GpuTarget &Gpu) {
  Mapping &Map = K.Map;
  GfxPlan &Grid =
      Map.Grid = {Map.groupSize(), Gpu.maxGroups(Map.groupSize()), 1, {}};
  std::ranges::fill(Grid.Tile, 1);
  for (unsigned Dim = 0; Dim < K.LaunchRank; ++Dim)
    Grid.Tile[Dim] = Map.Dims[Dim].tile();

  bool HasArrays = any_of(
      K.Reductions, [](const auto &Entry) { return Entry.second.Count > 1; });
  uint64_t PerUnit = HasArrays             ? ArrayGroupsPerUnit
                     : Map.Private.empty() ? GroupsPerUnit
                                           : BinGroupsPerUnit;
  if (!K.Reductions.empty() || !Map.Private.empty())
    Grid.MaxGroups =
        std::min<uint64_t>(Grid.MaxGroups, K.Limits.ComputeUnits * PerUnit);
  Map.Strided = mostTiles(K) > Grid.MaxGroups;

  // Known counts give the exact number, with leads and joined loops.
  if (K.iterations().value_or(0) != 0)
    Grid.Scale = Grid.MaxGroups =
        std::min<uint64_t>(Grid.MaxGroups, mostTiles(K));
}

Error planForGpu(Kernel &K, const GpuTarget &Gpu) {
  uint64_t AccumulatorBytes = 0;
  for (const Reduction &R : make_second_range(K.Reductions)) {
    if (R.Count == 0)
      return refuse("a reduction needs --length");
    AccumulatorBytes += R.bytes();
  }
  if (AccumulatorBytes > MaxAccumulatorBytes)
    return refuse(
        "the reductions and private sections take " + Twine(AccumulatorBytes) +
        " bytes, and the limit on a GPU is " + Twine(MaxAccumulatorBytes));
  GpuSurvey S(K, Gpu);
  listPlans(K, S);
  if (Error Failure = choosePlan(K))
    return Failure;
  findParts(K, S.Flow);
  sizeGrid(K, Gpu);
  return Error::success();
}

} // namespace gfx
