// Drafts the plans in which several threads share the inner loops of an
// iteration.
//
// That pays for an inner loop that is contiguous where the dimensions are not,
// or long where they are short, as in a row sum. A local array of the row moves
// to group memory.
//
// A loop that must keep its order is shared by at most one sub-group, since the
// threads take their turns by shuffles, and only if it has the same count in
// every iteration.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Locals.h"
#include "jit/plan/GpuSurvey.h"

using namespace llvm;

namespace gfx {
namespace {

using Carry = Plan::Carry;
using Selection = SmallVector<unsigned>;

constexpr unsigned LargestCluster = 1024;
/// Each has its steps in the code once for every thread of the cluster.
constexpr unsigned MostOrdered = 4;

/// Whether the loop divides an array in place. Each division is a branch, so if
/// it were unrolled, every store would meet the next trip's load on its way to
/// the same line. That takes an H100 up to five times as long.
bool dividesInPlace(const Loop &L) {
  SmallPtrSet<const Value *, 4> Read;
  bool Divides = false, Updates = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Divides |= I.getOpcode() == Instruction::FDiv;
      if (isa<LoadInst>(I))
        for (const Value *Object : objectsOf(I))
          Read.insert(Object);
      if (isa<StoreInst>(I))
        for (const Value *Object : objectsOf(I))
          Updates |= isa<Argument>(Object) && Read.contains(Object);
    }
  return Divides && Updates;
}

class ClusterDrafts {
public:
  explicit ClusterDrafts(const GpuSurvey &S)
      : S(S), Loops(innerLoops(S.Flow)) {}

  void run(std::vector<Candidate> &Into) {
    auto IsFree = [&](const InnerLoop &Loop) { return S.isSpreadable(Loop); };
    // Keeping the order repays only long rows, and ragged ones may be short.
    auto IsPossible = [&](const InnerLoop &Loop) {
      return IsFree(Loop) ||
             (S.isSpreadableInOrder(Loop) && !S.Varies.of(Loop.trips()));
    };
    auto Pays = [&](const InnerLoop &Loop) {
      return IsPossible(Loop) && S.shouldSpread(Loop);
    };
    auto IsDeep = [&](const InnerLoop &Loop) {
      return Loop.L->isInnermost() && IsPossible(Loop);
    };
    const size_t First = Into.size();
    std::set<Selection> Tried = {{}};
    for (const Selection &Each : {outermost(Pays), outermost(IsFree),
                                  outermost(IsPossible), outermost(IsDeep)})
      if (Tried.insert(Each).second)
        addSizes(Each, Into);
    if (Into.size() == First)
      Into.push_back(refusePlan(PlanKind::Cluster, Obstacle));
  }

private:
  Selection outermost(function_ref<bool(const InnerLoop &)> Suits) const {
    Selection Chosen;
    for (auto [Number, Loop] : enumerate(Loops))
      if (none_of(Chosen,
                  [&](unsigned Outer) {
                    return Loops[Outer].L->contains(Loop.L);
                  }) &&
          Suits(Loop))
        Chosen.push_back(Number);
    return Chosen;
  }

  /// With several passes over a row, few rows at a time stay in the cache.
  unsigned usualSize(const InnerLoop &Loop, bool SeveralPasses) const {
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

  void addSizes(const Selection &Numbers, std::vector<Candidate> &Into) {
    SmallVector<InnerLoop> Chosen;
    for (unsigned Number : Numbers)
      Chosen.push_back(Loops[Number]);
    Obstacle = "several threads cannot repeat the rest of the body";
    if (!canRunAsCluster(Chosen, S.K))
      return;
    uint64_t SharedBytes = 0, Longest = 1;
    for (AllocaInst *Local : findWrittenLocals(Chosen))
      SharedBytes += sharedBytes(*Local);
    unsigned Usual = S.Gpu.smallestCluster();
    unsigned Ordered = 0;
    for (const InnerLoop &Loop : Chosen) {
      Usual = std::max(Usual, usualSize(Loop, Chosen.size() > 1));
      Longest = std::max(Longest, Loop.constantTrips().value_or(UINT64_MAX));
      Ordered += !S.isSpreadable(Loop);
    }
    const bool KeepsOrder = Ordered != 0;
    Obstacle = "too many loops must keep their order";
    if (Ordered > MostOrdered)
      return;

    // Threads beyond a shuffle's reach combine through a word of group memory.
    const uint64_t Spare = S.spareMemory(S.startPlan(PlanKind::Cluster));
    const uint64_t Words = bit_floor((Spare - std::min(SharedBytes, Spare)) /
                                     sizeof(uint64_t) / Chosen.size());
    const unsigned Most = std::min<uint64_t>(
        Words * S.Gpu.subGroupSize(),
        S.largestGroup(KeepsOrder ? S.Gpu.subGroupSize() : LargestCluster));
    Usual = std::min(Usual, Most);
    Obstacle = "the device's groups, or their memory, are too small";
    for (unsigned Size = S.Gpu.smallestCluster(); Size <= Most; Size *= 2) {
      const bool IsUsual = Size == Usual && !KeepsOrder &&
                           all_of(Chosen, [&](const InnerLoop &Loop) {
                             return S.shouldSpread(Loop);
                           });
      if (Size != Usual && (Size < 4 || Size / 2 >= Longest))
        continue;
      for (Carry How : {Carry::Gathered, Carry::Relayed})
        if (KeepsOrder || How == Carry::Gathered)
          Into.push_back(
              {.What = draft(Numbers, Size, How,
                             SharedBytes ? Spare / SharedBytes : UINT32_MAX),
               .IsVariation = !IsUsual});
    }
  }

  Plan draft(const Selection &Numbers, unsigned Size, Carry InOrder,
             uint64_t MostClusters) const {
    Plan P = S.startPlan(PlanKind::Cluster);
    P.ClusterSize = Size;
    for (unsigned Number : Numbers) {
      const InnerLoop &Loop = Loops[Number];
      const Carry How = S.isSpreadable(Loop) ? Carry::Freely : InOrder;
      const uint64_t Trips = divideCeil(Loop.constantTrips().value_or(0), Size);
      const bool Whole =
          Trips > 1 && Trips <= MaxUnrolledTrips / 2 && How == Carry::Freely;
      const bool IsLight =
          Loop.L->isInnermost() && sizeOf(Loop.L->getBlocks()) <= LightSize;
      P.SpreadLoops.push_back({Number,
                               !IsLight                  ? 0
                               : Whole                   ? unsigned(Trips)
                               : dividesInPlace(*Loop.L) ? 1
                                                         : Neighbours,
                               How});
    }
    if (Size <= S.Gpu.subGroupSize())
      S.shapeGroup(
          P,
          std::clamp<uint64_t>(S.fittingGroup(P, PreferredGroupSize / 2) / Size,
                               1, bit_floor(MostClusters)),
          RowThreads);
    return P;
  }

  const GpuSurvey &S;
  const SmallVector<InnerLoop> Loops;
  const char *Obstacle = "no inner loop has independent trips";
};

} // namespace

void GpuSurvey::draftClusters(std::vector<Candidate> &Into) const {
  ClusterDrafts(*this).run(Into);
}

} // namespace gfx
