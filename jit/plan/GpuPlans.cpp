// Every choice that affects a GPU's speed but not a kernel's meaning. The
// choices depend only on the kernel, the facts and the device's limits.
//
// A body gets the first of these plans that suits it:
//   register tile  an inner loop's loads are shared along rows or columns
//   teams          an inner loop is contiguous where the dimensions are not
//   transpose      some load is contiguous, but not along the fastest dimension
//   records        an iteration uses most fields of a struct
//   stream         anything else
#include "jit/analysis/Survey.h"
#include "jit/analysis/Traffic.h"
#include "jit/kernel/Builder.h"
#include "jit/kernel/Stages.h"
#include "jit/transforms/Transforms.h"

using namespace llvm;

namespace gfx {

constexpr unsigned PreferredGroupSize = 256;
/// Threads along the fastest dimension of a tile that has several.
constexpr unsigned RowThreads = 32;
/// Enough groups to fill a compute unit.
constexpr unsigned GroupsPerUnit = 8;
/// The same for arrays of accumulators, which cost more to combine.
constexpr unsigned ArrayGroupsPerUnit = 2;
/// And for bins, given how many of them fit in a compute unit.
constexpr unsigned BinGroupsPerUnit = 6;
constexpr uint64_t MaxBinBytes = 32768;
constexpr uint64_t MaxRecordBytes = 28672;
/// Every thread has a copy of every accumulator.
constexpr uint64_t MaxAccumulatorBytes = 16384;
/// Neighbours this far apart share no cache line.
constexpr int64_t ScatteredBytes = 64;

/// Inner loops up to this long are unrolled; longer ones join the space.
constexpr unsigned MaxUnrolledTrips = 32;
/// The same for a window, whose loads neighbours can then share.
constexpr unsigned MaxWindowTrips = 128;
/// Limits on code size, in the instructions of sizeOf.
constexpr double MaxUnrolledSize = 1024;
constexpr double MaxJammedSize = 2400;
/// A body this short waits for memory, so a thread overlaps several.
constexpr double LightSize = 64;
/// The iterations that a thread of a stream takes along one dimension.
constexpr unsigned Neighbours = 4;
/// The share of loads that must be saved for a thread to take neighbours.
constexpr double WorthSharing = 0.15;

namespace {

class Planner : Survey {
public:
  Planner(Kernel &K, const GpuTarget &Gpu) : Survey(K), Map(K.Map), Gpu(Gpu) {
    Map.Order = Order;
    Map.Dims.assign(K.Rank, {});
  }

  /// Makes one change to an inner loop, if any is left to make.
  bool reshapeOneLoop() {
    SmallVector<InnerLoop> Loops = innerLoops(Flow);
    for (const InnerLoop &Loop : Loops)
      if (shouldJoin(Loop)) {
        joinLoop(Loop, K);
        return true;
      }
    for (const InnerLoop &Loop : Loops)
      if (unsigned Times = unrollFactor(Loop);
          Times > 1 || Loop.constantTrips() == 1) {
        unrollLoop(*Loop.L, Times, Flow);
        return true;
      }
    return false;
  }

  void plan() {
    if (!planRegisterTile() && !planTeams() && !planTranspose() &&
        !planRecords())
      planStream();
    planBins();
    planGrid();
  }

private:
  /// The threads that the device can hold at once.
  uint64_t resident() const {
    return uint64_t(K.Limits.ComputeUnits) * GroupsPerUnit * PreferredGroupSize;
  }
  //===-- Inner loops -----------------------------------------------------===//

  bool shouldJoin(const InnerLoop &Loop) const {
    return canJoin(Loop, K, Flow) &&
           (Loop.constantTrips() >= MaxUnrolledTrips ||
            (iterations() < resident() && Loop.constantTrips() > 4));
  }

  unsigned unrollFactor(const InnerLoop &Loop) const {
    uint64_t Trips = Loop.constantTrips().value_or(0);
    if (Trips == 0 || !Loop.L->isInnermost())
      return 1;
    if (Trips <= (isWindow(Loop) ? MaxWindowTrips : MaxUnrolledTrips) &&
        Trips * sizeOf(Loop.L->getBlocks()) <= MaxUnrolledSize)
      return Trips;
    // A lane takes a vector at a time.
    if (!shouldSpread(Loop) || secondDimension())
      return 1;
    unsigned Run = alignedRun(Loop.Index, /*MayLead=*/false).Run;
    return Run > 1 && Trips % Run == 0 && Trips / Run > MaxUnrolledTrips ? Run
                                                                         : 1;
  }

  bool shouldSpread(const InnerLoop &Loop) const {
    uint64_t Trips = Loop.constantTrips().value_or(0);
    bool IsShort = Trips ? Trips < 2 * RowThreads : Varies.of(Loop.trips());
    if ((IsShort && Gpu.laneCount() == 1) || !canSpread(Loop, K, Flow))
      return false;
    auto Along = [&](Value *Index) {
      return trafficAlong(*Index, Loop.L->getBlocks(), Flow);
    };
    bool FillsDevice = !K.iterations() || iterations() >= resident() / 8;
    return Along(Loop.Index) < Along(K.Body->getArg(Fast)) ||
           (!FillsDevice && Trips >= 8 * RowThreads);
  }

  //===-- Groups ----------------------------------------------------------===//

  unsigned largestGroup(unsigned Wanted) const {
    unsigned Size = std::min(Wanted, K.Limits.MaxGroupSize);
    if (!K.Reductions.empty())
      Size = std::min<unsigned>(Size, K.Limits.LocalMemory / sizeof(uint64_t));
    return bit_floor(Size);
  }

  /// With few iterations, smaller groups reach more of the compute units.
  unsigned fittingGroup(unsigned Wanted) const {
    uint64_t Share = iterations() * Map.Lanes / K.Limits.ComputeUnits;
    return largestGroup(
        K.iterations() ? std::clamp<uint64_t>(Share, 2 * RowThreads, Wanted)
                       : Wanted);
  }

  /// Gives a row of threads to the fastest dimension and the rest to the next
  /// ones. What short dimensions cannot use lengthens the row.
  void shapeGroup(unsigned Threads, unsigned Row) {
    auto Grow = [&](unsigned Dim, uint64_t Limit) {
      Spacing &Along = Map.Dims[Dim];
      uint64_t Count = K.Known.count(Dim).value_or(UINT64_MAX);
      for (; Threads > 1 && Along.Threads < Limit && Along.tile() < Count;
           Threads /= 2)
        Along.Threads *= 2;
    };
    Grow(Fast, Row);
    for (unsigned Dim : drop_begin(Map.Order))
      Grow(Dim, UINT32_MAX);
    Grow(Fast, UINT32_MAX);
  }

  /// The group memory that is not needed for reductions or records.
  uint64_t spareMemory() const {
    uint64_t Taken =
        K.Reductions.empty() ? 0 : PreferredGroupSize * sizeof(uint64_t);
    for (const Records &Array : Map.Copied)
      Taken += Array.bytes(Map.groupSize());
    return K.Limits.LocalMemory -
           std::min<uint64_t>(Taken, K.Limits.LocalMemory);
  }

  //===-- Tiles -----------------------------------------------------------===//

  bool tilesAreWhole() const {
    return canOverlap(K) && all_of(seq(K.Rank), [&](unsigned Dim) {
             return Map.Dims[Dim].tile() <= count(Dim);
           });
  }

  /// Stages the loads of \p Around, or of no loop, that \p Gains from it.
  bool stage(const std::optional<InnerLoop> &Around, unsigned Words,
             function_ref<bool(const Access &)> Gains) {
    if (!tilesAreWhole())
      return false;
    for (const Access &A : Accesses)
      if (!A.isStore() &&
          Flow.LI.getLoopFor(A.I->getParent()) ==
              (Around ? Around->L : nullptr) &&
          Gains(A) && canStage(*cast<LoadInst>(A.I), K, Flow))
        Map.Staged.push_back(cast<LoadInst>(A.I));

    uint64_t Room =
        std::min<uint64_t>(spareMemory(), (Words * 4 + 4) * Map.groupSize());
    Map.Slice = Around ? MaxUnrolledTrips : 1;
    auto Fits = [&] {
      return stagedBytes(K) <= Room &&
             (!Around || Map.Slice * sizeOf(Around->L->getBlocks()) <=
                             MaxUnrolledSize / 2);
    };
    while (Map.Slice > 4 && (!Fits() || Map.Slice > Around->constantTrips()))
      Map.Slice /= 2;
    if (!Fits())
      Map.Staged.clear();
    return Map.Overlaps = !Map.Staged.empty();
  }

  bool planRegisterTile() {
    std::optional<unsigned> Second = secondDimension();
    if (!Second || largestGroup(PreferredGroupSize) < PreferredGroupSize)
      return false;
    InnerLoop Loop = *mainLoop();
    unsigned Words = 0, Element = 4;
    for (PHINode *Phi : Loop.carried()) {
      Element = std::max<unsigned>(
          Element, K.M->getDataLayout().getTypeStoreSize(Phi->getType()));
      Words += Element / 4;
    }

    Spacing &Across = Map.Dims[Fast], &Down = Map.Dims[*Second];
    Across = {16, 1, 8};
    Down = {16, 1, 8};
    auto IsTooLarge = [&] {
      unsigned Each = Across.Repeats * Down.Repeats;
      return Each * Words > Gpu.carriedWords() ||
             Each * sizeOf(Loop.L->getBlocks()) > MaxJammedSize / 2 ||
             iterations() / (Each * PreferredGroupSize) < K.Limits.ComputeUnits;
    };
    for (unsigned Dim : {Fast, *Second})
      while (Map.Dims[Dim].tile() > count(Dim))
        Map.Dims[Dim].Repeats /= 2;
    while (Across.Repeats * Down.Repeats > 1 && IsTooLarge())
      (Across.Repeats > Down.Repeats ? Across : Down).Repeats /= 2;
    for (Spacing *Along : {&Across, &Down}) {
      Along->Run =
          std::clamp(bit_floor(VectorBytes / Element), 1U, Along->Repeats);
      Along->Repeats /= Along->Run;
    }

    stage(Loop, Gpu.prefetchedWords() / 2, [&](const Access &A) {
      return (A.strideAlong(K, Fast) == 0) != (A.strideAlong(K, *Second) == 0);
    });
    Map.Overlaps = tilesAreWhole();
    Map.LeastResidentGroups = 2;
    return true;
  }

  bool planTranspose() {
    auto Cuts = [&](const Access &A, Value *Index) {
      int64_t Stride = std::abs(A.Offset.factorOf(Index));
      return std::abs(A.strideAlong(K, Fast)) >= ScatteredBytes &&
             Stride != 0 && Stride <= VectorBytes;
    };
    if (!K.iterations() || loopsDiverge())
      return false;
    if (std::optional<InnerLoop> Loop = mainLoop()) {
      Map.Dims[Fast].Threads = largestGroup(
          iterations() < resident() / 8 ? RowThreads : 4 * RowThreads);
      if (stage(Loop, Gpu.prefetchedWords(),
                [&](const Access &A) { return Cuts(A, Loop->Index); }))
        return true;
    }
    for (unsigned Dim : drop_begin(Map.Order))
      for (unsigned Side : {2 * RowThreads, RowThreads}) {
        unsigned Rows =
            std::max(largestGroup(PreferredGroupSize) / RowThreads, 1U);
        Map.Dims.assign(K.Rank, {});
        Map.Dims[Fast] = {RowThreads, 1, Side / RowThreads};
        Map.Dims[Dim] = {Rows, 1, Side / Rows};
        if (Map.groupSize() <= K.Limits.MaxGroupSize &&
            sizeOf(Blocks) * Side * Side / Map.groupSize() <= MaxJammedSize &&
            stage(
                std::nullopt, Gpu.prefetchedWords() / 2,
                [&](const Access &A) { return Cuts(A, K.Body->getArg(Dim)); }))
          return true;
      }
    Map.Dims.assign(K.Rank, {});
    return false;
  }

  bool planRecords() {
    if (iterations() < resident() / 8 || !Flow.LI.empty())
      return false;
    unsigned Threads = largestGroup(PreferredGroupSize);
    uint64_t Room = std::min(spareMemory(), MaxRecordBytes);
    for (unsigned P = 0; P < K.paramCount(); ++P) {
      std::optional<Records> Array = findRecords(P, K, Flow);
      unsigned Used = Array ? popcount(Array->Loaded | Array->Stored) : 0;
      // One vector holds a whole record of some sizes.
      if (Used < 3 || 2 * Used < Array->Fields ||
          VectorBytes % (Array->Fields * Array->Word) == 0 ||
          Array->bytes(Threads) > Room)
        continue;
      Room -= Array->bytes(Threads);
      Map.Copied.push_back(*Array);
      Map.Dims[Fast].Threads = Threads;
    }
    return !Map.Copied.empty();
  }

  //===-- Teams -----------------------------------------------------------===//

  /// With several passes over a row, few rows at a time stay in the cache.
  unsigned lanesFor(const InnerLoop &Loop, bool SeveralPasses) const {
    std::optional<uint64_t> Trips = Loop.constantTrips();
    if (!Trips)
      return Varies.of(Loop.trips()) ? RowThreads / 4 : RowThreads;
    unsigned Most = Gpu.laneCount() > 1 ? PreferredGroupSize : 2 * RowThreads;
    if (K.iterations() && iterations() * RowThreads < resident() / 2 &&
        *Trips >= 2 * PreferredGroupSize)
      return Most;
    if (SeveralPasses && *Trips >= 2 * PreferredGroupSize)
      return std::min<uint64_t>(bit_floor(*Trips / Neighbours), Most);
    return std::clamp<uint64_t>(bit_floor(*Trips / 2), 2, RowThreads);
  }

  bool planTeams() {
    SmallVector<InnerLoop> Chosen;
    for (const InnerLoop &Inner : innerLoops(Flow))
      if (none_of(
              Chosen,
              [&](InnerLoop &Outer) { return Outer.L->contains(Inner.L); }) &&
          shouldSpread(Inner))
        Chosen.push_back(Inner);
    double Shared = 0;
    unsigned Lanes = 1;
    for (const InnerLoop &Loop : Chosen) {
      Map.Spread.push_back(Loop.Index);
      Shared += workOf(Loop.L->getBlocks(), Flow);
      Lanes = std::max(
          {Lanes, lanesFor(Loop, Chosen.size() > 1), Gpu.smallestTeam()});
    }
    // Lanes beyond a shuffle's reach combine through a word of group memory.
    Lanes = std::clamp<uint64_t>(bit_floor(spareMemory() / sizeof(uint64_t)) *
                                     Gpu.laneCount(),
                                 1, largestGroup(Lanes));
    // Every lane repeats the rest of the body.
    if (Lanes < Gpu.smallestTeam() || Shared < 0.8 * workOf(Blocks, Flow) ||
        !canRunAsTeam(K, Flow))
      return false;
    Map.Lanes = Lanes;
    for (const InnerLoop &Loop : Chosen) {
      uint64_t Trips = divideCeil(Loop.constantTrips().value_or(0), Lanes);
      bool Whole = Trips > 1 && Trips <= MaxUnrolledTrips / 2;
      if (Loop.L->isInnermost() && sizeOf(Loop.L->getBlocks()) <= LightSize)
        addLoopOption(*Loop.L->getLoopLatch()->getTerminator(),
                      "llvm.loop.unroll.count", Whole ? Trips : Neighbours);
    }
    if (Lanes <= Gpu.laneCount())
      shapeGroup(std::max(fittingGroup(PreferredGroupSize / 2) / Lanes, 1U),
                 RowThreads);
    return true;
  }

  //===-- Streams ---------------------------------------------------------===//

  /// The slower dimension along which neighbours share the most loads.
  std::optional<unsigned> sharingDimension() const {
    std::optional<unsigned> Best;
    double Most = WorthSharing;
    for (unsigned Dim : drop_begin(Map.Order))
      if (double Saved = loadsSavedAlong(K, Dim, Neighbours, Flow);
          Saved >= Most && count(Dim) >= 16) {
        Best = Dim;
        Most = Saved;
      }
    return Best;
  }

  void coarsenStream() {
    uint64_t Room = bit_floor(std::min<uint64_t>(MaxJammedSize / sizeOf(Blocks),
                                                 iterations() / resident()));
    uint64_t Length = bit_floor(count(Fast) / (2 * RowThreads));
    if (Room <= 1 || loopsDiverge())
      return;
    bool HasLoops = !Flow.LI.empty();
    bool SharesInRow =
        loadsSavedAlong(K, Fast, Neighbours, Flow) >= WorthSharing;
    std::optional<unsigned> Rows = sharingDimension();

    // A run that starts early makes a row's first thread slow.
    Spacing &Along = Map.Dims[Fast];
    if (!hasIrregularAccess() && (!HasLoops || SharesInRow))
      Along = alignedRun(K.Body->getArg(Fast), count(Fast) >= 8 * RowThreads);
    Along.Run = std::clamp<uint64_t>(std::min(Room, Length), 1,
                                     Rows ? std::min(Along.Run, Neighbours)
                                          : Along.Run);
    Along.Lead %= Along.Run;
    Room /= Along.Run;
    Length /= Along.Run;
    // Several records for each thread would not stay in the cache.
    if (Rows)
      Map.Dims[*Rows].Run = std::min<uint64_t>(Room, Neighbours);
    else if (HasLoops ? SharesInRow
                      : sizeOf(Blocks) <= LightSize && !storesRecords())
      Along.Repeats = std::clamp<uint64_t>(std::min(Room, Length), 1,
                                           Along.Run == 1         ? Neighbours
                                           : K.Reductions.empty() ? 1
                                                                  : 2);
  }

  void planStream() {
    if (K.iterations())
      coarsenStream();
    else if (K.Rank == 1 && !K.Reductions.empty() && Flow.LI.empty() &&
             sizeOf(Blocks) <= LightSize)
      Map.Dims[Fast].Repeats = Neighbours;
    // A row that is not aligned shares its first and last cache lines.
    bool LongRows = Map.Dims[Fast].Run == 1 && Flow.LI.empty() &&
                    count(Fast) >= 16 * PreferredGroupSize;
    shapeGroup(fittingGroup(PreferredGroupSize),
               LongRows ? PreferredGroupSize : RowThreads);
  }

  //===-- The grid --------------------------------------------------------===//

  void planBins() {
    if (Map.Lanes > 1 || !Map.Staged.empty())
      return;
    uint64_t Room = std::min<uint64_t>(spareMemory(), MaxBinBytes);
    for (unsigned P = 0; P < K.paramCount(); ++P) {
      std::optional<Bins> Array = findBins(P, K);
      // Each group must have enough work to pay for clearing and adding them.
      uint64_t PerGroup =
          iterations() / (K.Limits.ComputeUnits * GroupsPerUnit);
      if (!Array || Array->Kind.Count == 0 || Array->Kind.bytes() > Room ||
          Array->Kind.Count * 2 > PerGroup)
        continue;
      Array->Copies = bit_floor(
          std::clamp<uint64_t>(std::min(Room / Array->Kind.bytes(),
                                        PerGroup / 8 / Array->Kind.Count),
                               1, RowThreads));
      Room -= Array->Kind.bytes() * Array->Copies;
      Map.Private.push_back(*Array);
      // The host adds up every group's partials, so groups are few and large.
      while (Array->IsPartial && K.Rank == 1 && Map.Copied.empty() &&
             K.Reductions.size() == 1 &&
             Map.groupSize() < largestGroup(2 * PreferredGroupSize))
        Map.Dims[Fast].Threads *= 2;
    }
  }

  uint64_t mostTiles() const {
    if (!K.iterations()) {
      if (!K.Known.Small)
        return UINT64_MAX;
      return K.Rank == 1 ? divideCeil(INT32_MAX, Map.Dims[0].tile())
                         : INT32_MAX;
    }
    uint64_t Tiles = 1;
    for (auto [Dim, Along] : enumerate(Map.Dims))
      Tiles = SaturatingMultiply(
          Tiles, divideCeil(count(Dim) + Along.Lead, Along.tile()));
    return Tiles;
  }

  void planGrid() {
    GfxPlan &Plan =
        Map.Plan = {Map.groupSize(), Gpu.maxGroups(Map.groupSize()), 1, {}};
    std::ranges::fill(Plan.Tile, 1);
    for (unsigned Dim = 0; Dim < K.LaunchRank; ++Dim)
      Plan.Tile[Dim] = Map.Dims[Dim].tile();

    bool HasArrays = any_of(
        K.Reductions, [](const auto &Entry) { return Entry.second.Count > 1; });
    uint64_t PerUnit = HasArrays             ? ArrayGroupsPerUnit
                       : Map.Private.empty() ? GroupsPerUnit
                                             : BinGroupsPerUnit;
    if (!K.Reductions.empty() || !Map.Private.empty())
      Plan.MaxGroups =
          std::min<uint64_t>(Plan.MaxGroups, K.Limits.ComputeUnits * PerUnit);
    Map.Strided = mostTiles() > Plan.MaxGroups;

    // Known counts give the exact number, with leads and joined loops.
    if (iterations() != 0)
      Plan.Scale = Plan.MaxGroups =
          std::min<uint64_t>(Plan.MaxGroups, mostTiles());
  }

  Mapping &Map;
  const GpuTarget &Gpu;
};

} // namespace

Error reshapeForGpu(Kernel &K, const GpuTarget &Gpu) {
  // Each change takes time in proportion to the whole body.
  constexpr unsigned MaxChanges = 24;
  for (unsigned Changes = 0;; ++Changes) {
    if (Error Failure = countLoops(K))
      return Failure;
    if (Changes == MaxChanges || sizeOf(blocksOf(*K.Body)) > MaxJammedSize ||
        !Planner(K, Gpu).reshapeOneLoop())
      return Error::success();
  }
}

Error chooseGpuMapping(Kernel &K, const GpuTarget &Gpu) {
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
  Planner(K, Gpu).plan();
  return Error::success();
}

} // namespace gfx
