// Lists, scores and applies the plans for the CPU.
//
// Along the fastest dimension, Spacing::Run is the lanes of a vector; with 1,
// the loops are left to LLVM's vectoriser. Along the next, Run rows go in lock
// step, and a tile of rows is finished for one vector before the next vector.
//
// Rows go in lock step where an inner loop's loads are shared along the second
// dimension. A body gets the plain plan if it is very large or mostly gathers,
// or if it has a reduction, a private variable, an atomic, a switch or a local
// array that stays in memory. The score here is only a rank, and is -1 for a
// legal plan that would not pay.
#include "jit/analysis/Survey.h"
#include "jit/analysis/Traffic.h"
#include "jit/gpu/Gpu.h"
#include "jit/host/Host.h"
#include "jit/host/Lanes.h"
#include "jit/plan/Plans.h"
#include "jit/transforms/Transforms.h"
#include "passes/common/Costs.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {

/// Limits on code size, in the instructions of sizeOf.
constexpr double MaxVectorizedSize = 20000;
constexpr double MaxJammedSize = 100;
/// An access that is not contiguous needs this much other work to pay for it.
constexpr double WorkPerGather = 12;
constexpr unsigned LeastLanes = 4, MostLanes = 64;
constexpr unsigned JammedRows = 4;
/// The rows that use a strip of memory while it is in the cache.
constexpr unsigned BlockRows = 32;
constexpr uint64_t MaxTableBytes = 32768;
/// Each box clears and flushes a table, so a launch needs this many iterations
/// for each entry.
constexpr uint64_t IterationsPerEntry = 64;

namespace {

class VectorPlanner : Survey {
public:
  explicit VectorPlanner(Kernel &K)
      : Survey(K), Paths(*K.Body->getArg(Fast), Flow) {}

  Candidate draft() const {
    if (sizeOf(Blocks) > MaxVectorizedSize)
      return refusePlan(PlanKind::Vector, "its body is too large");
    if (count(Fast) != 0 && count(Fast) < LeastLanes)
      return refusePlan(PlanKind::Vector, "its rows are too short");
    std::optional<unsigned> Across = transposedDimension();
    std::optional<unsigned> Second = secondDimension();
    bool Jams = Second && canJam(*Second);
    Plan P = startPlan(PlanKind::Vector);
    P.Dims[Fast].Run = lanes();
    if (Second)
      block(P, *Second, Jams ? JammedRows : 1);
    else if (Across)
      block(P, *Across, 1);
    // Rows in lock step share their gathers.
    if (!Across && !Jams && !gathersPay())
      return {P, -1, "it mostly gathers"};
    return {P, 1};
  }

private:
  bool gathersPay() const {
    double Gathers = 0;
    for (Instruction &I : instructions(*K.Body)) {
      if (!isa<LoadInst, StoreInst>(I) || !Paths.varies(&I))
        continue;
      std::optional<Access> A = Paths.strided(I, K);
      if (!A || A->strideAlong(K, Fast) != A->Size)
        Gathers += frequencyOf(I.getParent(), Flow);
    }
    return Gathers * WorkPerGather <= workOf(Blocks, Flow);
  }

  /// A dimension along which an access is contiguous, while each lane has a
  /// cache line of its own.
  std::optional<unsigned> transposedDimension() const {
    if (Flow.LI.empty())
      for (const Access &A : Accesses)
        for (unsigned Dim : drop_begin(Order))
          if (std::abs(A.strideAlong(K, Fast)) >= CacheLineBytes &&
              A.strideAlong(K, Dim) == A.Size)
            return Dim;
    return std::nullopt;
  }

  /// Several registers for each value hide the latency of a loop's chain.
  unsigned registersPerValue() const {
    unsigned Carried = 0;
    for (Loop *L : Flow.LI.getLoopsInPreorder())
      Carried = std::max<unsigned>(
          Carried, count_if(L->getHeader()->phis(),
                            [&](PHINode &Phi) { return Paths.varies(&Phi); }));
    if (Carried == 0 || Carried > 6)
      return 1;
    return Carried == 1 && !loopsDiverge() && hostVectorBits() == 512 ? 4 : 2;
  }

  unsigned lanes() const {
    unsigned Widest = 8;
    for (Instruction &I : instructions(*K.Body)) {
      bool IsAccess = isa<LoadInst, StoreInst>(I);
      Type *Ty = IsAccess ? getLoadStoreType(&I) : I.getType();
      if (Paths.varies(&I) && (IsAccess || Ty->isFloatingPointTy()))
        Widest = std::max<unsigned>(Widest,
                                    K.M->getDataLayout().getTypeSizeInBits(Ty));
    }
    if (!Flow.LI.empty())
      Widest = std::max(Widest, 32U);
    uint64_t Lanes = hostVectorBits() / Widest * registersPerValue();
    if (count(Fast) != 0)
      Lanes = std::min(Lanes, PowerOf2Ceil(std::min(count(Fast), Lanes)));
    return std::clamp<uint64_t>(Lanes, LeastLanes, MostLanes);
  }

  bool canJam(unsigned Dim) const {
    return sizeOf(Blocks) <= MaxJammedSize &&
           mainLoop()->carried().size() <= 2 &&
           none_of(Blocks, [&](BasicBlock *Block) {
             return Varies.variesAlong(Block->getTerminator(), Dim);
           });
  }

  static void block(Plan &P, unsigned Dim, unsigned Rows) {
    auto *Place = find(P.Order, Dim);
    std::rotate(P.Order.begin() + 1, Place, Place + 1);
    P.Dims[Dim] = {1, Rows, BlockRows / Rows};
  }

  LaneDivergence Paths;
};

} // namespace

/// The plain plan has a table in place of each small array that atomics go to.
static void addTables(Plan &P, const Kernel &K) {
  uint64_t Room = MaxTableBytes;
  for (unsigned Param = 0; Param < K.paramCount(); ++Param) {
    std::optional<Bins> Array = findBins(Param, K);
    if (!Array || Array->IsPartial || Array->Kind.Count == 0 ||
        Array->Kind.bytes() > Room ||
        Array->Kind.Count * IterationsPerEntry >
            K.iterations().value_or(UINT64_MAX))
      continue;
    Room -= Array->Kind.bytes();
    P.BinParams.push_back({Param, 1});
  }
}

Error planForHost(Kernel &K) {
  Candidate Plain = {Survey(K).startPlan(PlanKind::Plain)};
  Candidate Vector = refusePlan(
      PlanKind::Vector, "it has a reduction, or code with no vector form");
  // Counted loops hide ranges from LLVM's vectoriser, so the plain plan keeps a
  // body without them.
  Function *Counted = nullptr;
  if (K.Reductions.empty()) {
    ValueToValueMapTy Unused;
    Function *Spare = CloneFunction(K.Body, Unused);
    if (Error Failure = countLoops(K))
      return Failure;
    if (canVectorize(K))
      Vector = VectorPlanner(K).draft();
    Counted = std::exchange(K.Body, Spare);
  }
  addTables(Plain.What, K);
  K.Candidates = {Vector, Plain};
  if (Error Failure = choosePlan(K))
    return Failure;

  Mapping &Map = K.Map;
  if (Map.Kind == PlanKind::Vector) {
    std::exchange(K.Body, Counted)->eraseFromParent();
  } else if (Counted) {
    K.Body->takeName(Counted);
    Counted->eraseFromParent();
  }
  for (Plan::BinParam Param : Map.BinParams)
    Map.Private.push_back(*findBins(Param.Number, K));
  Map.Grid = {1, 1, 1, {}};
  std::ranges::fill(Map.Grid.Tile, 1);
  for (auto [Dim, Along] : enumerate(Map.Dims))
    Map.Grid.Tile[Dim] = std::min(Along.tile(), std::max(Along.Run, 16U));
  unsigned Fast = Map.Order.front();
  Map.Grid.Tile[Fast] = std::max(Map.Dims[Fast].Run, 16U);
  return Error::success();
}

} // namespace gfx
