// Every choice that affects speed but not meaning: the order of the dimensions,
// the shape of a group, the work of a thread and the number of groups. The
// choices depend only on the kernel, the facts and the device's limits.
#include "jit/Stages.h"
#include "jit/Strides.h"
#include "llvm/Analysis/CFG.h"

#include <cmath>

using namespace llvm;

namespace gfx {

constexpr unsigned PreferredGroupSize = 256;
/// Threads along the fastest dimension of a tile that has several.
constexpr unsigned RowThreads = 32;
/// Enough groups to fill a compute unit.
constexpr unsigned GroupsPerUnit = 8;
/// The same for arrays of accumulators, which cost more to combine.
constexpr unsigned ArrayGroupsPerUnit = 2;
/// Every thread has a copy of every accumulator.
constexpr uint64_t MaxAccumulatorBytes = 16384;
/// A body this short waits for memory, so a thread overlaps several.
constexpr unsigned LightInstructions = 80;
constexpr unsigned LightRepeats = 4;
/// A whole number of the widest CPU vectors.
constexpr unsigned HostTile = 16;

/// Puts first the dimension along which neighbours are closest in memory. The
/// others, and ties, keep the source's order.
static void orderDimensions(Kernel &K) {
  SmallVector<unsigned, GFX_MAX_RANK> &Order = K.Map.Order;
  SmallVector<double, GFX_MAX_RANK> Traffic;
  for (unsigned Dim : reverse(seq(K.Rank))) {
    double Bytes = trafficAlong(*K.Body, *K.Body->getArg(Dim));
    bool Moves = Bytes > 0 && K.Known.count(Dim) != 1;
    Order.push_back(Dim);
    Traffic.push_back(Moves ? Bytes : HUGE_VAL);
  }
  auto *Best = Order.begin() + (min_element(Traffic) - Traffic.begin());
  std::rotate(Order.begin(), Best, Best + 1);
}

static unsigned largestGroup(const Kernel &K) {
  unsigned Size = std::min(PreferredGroupSize, K.Limits.MaxGroupSize);
  if (!K.Reductions.empty())
    Size = std::min<unsigned>(Size, K.Limits.LocalMemory / sizeof(uint64_t));
  // With few iterations, smaller groups reach more of the compute units.
  if (auto Iterations = K.iterations())
    Size = std::min<uint64_t>(
        Size, std::max<uint64_t>(*Iterations / K.Limits.ComputeUnits,
                                 2 * RowThreads));
  return bit_floor(Size);
}

/// Gives a row of threads to the fastest dimension and the rest to the next
/// ones. What short dimensions cannot use lengthens the row.
static void shapeGroup(Kernel &K) {
  Mapping &Map = K.Map;
  unsigned Spare = largestGroup(K);
  Map.Threads.assign(K.Rank, 1);
  auto Grow = [&](unsigned Dim, uint64_t Limit) {
    Limit = std::min(Limit, K.Known.count(Dim).value_or(Limit));
    for (; Spare > 1 && Map.Threads[Dim] < Limit; Spare /= 2)
      Map.Threads[Dim] *= 2;
  };
  Grow(Map.Order.front(), RowThreads);
  for (unsigned Dim : drop_begin(Map.Order))
    Grow(Dim, PreferredGroupSize);
  Grow(Map.Order.front(), PreferredGroupSize);
}

static bool isLight(const Function &Body) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(Body, Backedges);
  auto IsSlow = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const MathFunction *Math = Callee ? findMathFunction(*Callee) : nullptr;
    return I.isAtomic() || (Math && !Math->Instruction);
  };
  return Backedges.empty() && Body.getInstructionCount() <= LightInstructions &&
         none_of(instructions(Body), IsSlow);
}

static unsigned chooseRepeats(const Kernel &K) {
  if (!isLight(*K.Body))
    return 1;
  // Repeating must leave no compute unit idle, and most tiles whole.
  uint64_t Resident =
      uint64_t(K.Limits.ComputeUnits) * GroupsPerUnit * PreferredGroupSize;
  auto Iterations = K.iterations();
  if (!Iterations)
    return K.Rank == 1 && !K.Reductions.empty() ? LightRepeats : 1;
  unsigned Fastest = K.Map.Order.front();
  uint64_t Rows = *K.Known.count(Fastest) / K.Map.Threads[Fastest];
  bool Plenty =
      *Iterations >= Resident * LightRepeats && Rows >= 4 * LightRepeats;
  return Plenty ? LightRepeats : 1;
}

static uint64_t mostTiles(const Kernel &K) {
  const GfxPlan &Plan = K.Map.Plan;
  if (!K.iterations()) {
    if (!K.Known.Small)
      return UINT64_MAX;
    return K.Rank == 1 ? divideCeil(INT32_MAX, Plan.Tile[0]) : INT32_MAX;
  }
  uint64_t Tiles = 1;
  for (auto [Dim, Count] : K.Known.Counts)
    Tiles = SaturatingMultiply(Tiles, divideCeil(Count, Plan.Tile[Dim]));
  return Tiles;
}

static GfxPlan unitPlan() {
  GfxPlan Plan = {1, 1, 1, {}};
  std::ranges::fill(Plan.Tile, 1);
  return Plan;
}

Error chooseGpuMapping(Kernel &K, const GpuTarget &Gpu) {
  uint64_t AccumulatorBytes = 0;
  bool HasArrays = false;
  for (const Reduction &R : make_second_range(K.Reductions)) {
    if (R.Count == 0)
      return refuse("a reduction needs --length");
    AccumulatorBytes += R.bytes();
    HasArrays |= R.Count > 1;
  }
  if (AccumulatorBytes > MaxAccumulatorBytes)
    return refuse(
        "the reductions and private sections take " + Twine(AccumulatorBytes) +
        " bytes, and the limit on a GPU is " + Twine(MaxAccumulatorBytes));

  orderDimensions(K);
  shapeGroup(K);
  K.Map.Repeats = chooseRepeats(K);

  GfxPlan &Plan = K.Map.Plan = unitPlan();
  for (auto [Dim, Threads] : enumerate(K.Map.Threads)) {
    Plan.Tile[Dim] = Threads;
    Plan.GroupSize *= Threads;
  }
  Plan.Tile[K.Map.Order.front()] *= K.Map.Repeats;
  Plan.MaxGroups = Gpu.maxGroups(Plan.GroupSize);
  if (!K.Reductions.empty())
    Plan.MaxGroups = std::min<uint64_t>(
        Plan.MaxGroups, uint64_t(K.Limits.ComputeUnits) *
                            (HasArrays ? ArrayGroupsPerUnit : GroupsPerUnit));
  K.Map.Strided = mostTiles(K) > Plan.MaxGroups;
  return Error::success();
}

Error chooseHostMapping(Kernel &K) {
  orderDimensions(K);
  K.Map.Plan = unitPlan();
  if (isLight(*K.Body))
    K.Map.Plan.Tile[K.Map.Order.front()] = HostTile;
  return Error::success();
}

} // namespace gfx
