// Counts what one thread does, and multiplies that by the threads that a
// compute unit runs. Nothing here need be right for the code to be.
#include "jit/plan/Demand.h"
#include "jit/analysis/Locals.h"
#include "passes/common/Costs.h"
#include "llvm/Analysis/ValueTracking.h"

#include <cmath>

using namespace llvm;

namespace gfx {
namespace {

constexpr double SectorBytes = 32, LineBytes = 128;
/// Of one compute unit. It has a share of the device's cache.
constexpr double MostThreads = 2048, MostGroups = 32, Registers = 65536,
                 OwnCacheBytes = 131072, CacheShareBytes = 262144;
constexpr double AssumedIterations = 1 << 20;
/// A launch is seldom made for fewer trips in all than this.
constexpr double LeastTrips = 1 << 20;
constexpr double FewTrips = 4;
/// Finding a thread's place, and the branch of a loop.
constexpr double IssuesPerThread = 12, IssuesPerRound = 2;

/// One direction in which a set of accesses extends.
struct Axis {
  double Stride, Count;
};

/// The blocks of \p Unit bytes that the accesses touch.
double blocksTouched(SmallVector<Axis> Axes, double Width, double Unit) {
  sort(Axes, [](Axis A, Axis B) { return A.Stride < B.Stride; });
  double Pieces = 1;
  for (Axis Along : Axes)
    if (Along.Stride <= std::max(Width, Unit))
      Width += Along.Stride * (Along.Count - 1);
    else
      Pieces *= Along.Count;
  return Pieces * std::ceil(Width / Unit);
}

double issuesOf(const Instruction &I) {
  const double Wide = I.getType()->getScalarSizeInBits() > 32 ? 2 : 1;
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (const MathFunction *Math = Callee ? findMathFunction(*Callee) : nullptr)
    return Wide * (Math->Name == "sqrt"  ? 10
                   : Math->Instruction   ? 1
                   : Math->Name == "pow" ? 4 * MathCallCost
                                         : MathCallCost);
  if (I.getOpcode() == Instruction::FDiv)
    return 10 * Wide;
  if (I.isIntDivRem())
    return (isa<Constant>(I.getOperand(1)) ? 4 : 20) * Wide;
  if (isa<GetElementPtrInst, CastInst, PHINode, AssumeInst>(I) ||
      I.isTerminator())
    return 0;
  return I.getType()->isDoubleTy() && !isa<LoadInst>(I) ? 2 : 1;
}

unsigned wordsOf(const Value *V) {
  return divideCeil(V->getType()->getScalarSizeInBits(), 32);
}

} // namespace

double issuesOf(ArrayRef<BasicBlock *> Blocks) {
  double Total = 0;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      Total += issuesOf(I);
  return Total;
}

/// A plan, with what follows from it.
struct DemandModel::Layout {
  const Plan &P;
  /// The spread loops.
  std::map<const Loop *, Plan::SpreadLoop> Spread = {};
  double Groups = 1, PerThread = 1, AtOnce = 0;

  /// How many copies a thread makes of a value that varies along \p Dims.
  double copiesOf(unsigned Dims) const {
    double Copies = 1;
    for (auto [Dim, Along] : enumerate(P.Dims))
      Copies *= Dims >> Dim & 1 ? Along.perThread() : 1;
    return Copies;
  }
};

DemandModel::DemandModel(const GpuSurvey &S)
    : S(S), Loops(innerLoops(S.Flow)), Loads(collect<LoadInst>(*S.K.Body)) {
  SmallVector<Strides, 8> Along;
  for (unsigned Dim : seq(S.K.Rank)) {
    Counts.push_back(S.count(Dim)
                         ? S.count(Dim)
                         : std::pow(AssumedIterations, 1.0 / S.K.Rank));
    Iterations *= Counts.back();
    Along.emplace_back(*S.K.Body->getArg(Dim));
  }
  for (const InnerLoop &Loop : Loops)
    Along.emplace_back(*Loop.Index);
  for (Instruction &I : instructions(*S.K.Body))
    addAccess(I, Along);
}

void DemandModel::addAccess(Instruction &I, MutableArrayRef<Strides> Along) {
  Value *Address =
      isa<AtomicRMWInst>(I) ? I.getOperand(0) : getLoadStorePointerOperand(&I);
  const Value *Array = Address ? getUnderlyingObject(Address) : nullptr;
  const auto *Param = dyn_cast_or_null<Argument>(Array);
  if (!Array || isa<AllocaInst>(Array) ||
      (Param && S.K.Reductions.contains(Param->getArgNo() - S.K.Rank)))
    return;
  Type *Ty = isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType();
  Stream New = {&I,
                Array,
                S.Flow.LI.getLoopFor(I.getParent()),
                unsigned(I.getDataLayout().getTypeStoreSize(Ty)),
                !isa<LoadInst>(I),
                {}};
  for (Strides &Index : Along)
    New.Strides.push_back(Index.of(Address));
  auto Same = find_if(Streams, [&](const Stream &Old) {
    return std::tie(Old.Array, Old.Around, Old.Writes, Old.Strides) ==
           std::tie(New.Array, New.Around, New.Writes, New.Strides);
  });
  Stream &Own = Same == Streams.end() ? Streams.emplace_back(New) : *Same;
  Own.Count += 1;
  Own.Offsets.insert(splitPointer(Address, I.getDataLayout()).second.Constant);
}

double DemandModel::tripsOf(const Loop *L) const {
  const auto *Counted =
      find_if(Loops, [&](const InnerLoop &Each) { return Each.L == L; });
  if (Counted == Loops.end())
    return AssumedTrips;
  if (std::optional<uint64_t> Known = Counted->constantTrips())
    return double(*Known);
  // Threads that share a short loop lose more than those that walk a long one
  // alone. A count that is the same for all is the size of something.
  const bool Varies = S.Varies.of(Counted->trips());
  if (!L->isOutermost() || !L->isInnermost())
    return Varies ? FewTrips : AssumedTrips;
  return std::max(Varies ? 3 * FewTrips : 8 * AssumedTrips,
                  LeastTrips / Iterations);
}

/// How often a thread goes round \p L, for one of its iterations.
double DemandModel::roundsOf(const Loop *L, const Layout &Now) const {
  double Rounds = 1;
  for (; L; L = L->getParentLoop())
    Rounds *= Now.Spread.contains(L) ? std::ceil(tripsOf(L) / Now.P.ClusterSize)
                                     : tripsOf(L);
  return Rounds;
}

double DemandModel::threadsAtOnce(const Layout &Now) const {
  double Words = 0, Shared = 1;
  for (const InnerLoop &Loop : Loops)
    for (PHINode *Phi : Loop.carried())
      Words += wordsOf(Phi) * Now.copiesOf(S.Varies.of(Phi));
  for (LoadInst *Load : ArrayRef(Loads).take_front(16))
    Words += wordsOf(Load) * Now.copiesOf(S.Varies.of(Load));
  for (unsigned Number : Now.P.StagedLoads)
    Shared += stagedBytes(*Loads[Number], Now.P, S.K, S.Flow);
  const double Size = Now.P.groupSize();
  const double Groups =
      std::min({MostThreads / Size, MostGroups,
                Registers / std::clamp(20 + Words, 32.0, 255.0) / Size,
                4.0 * S.K.Limits.LocalMemory / Shared});
  return Size * std::max<double>(
                    {std::floor(Groups), double(Now.P.LeastResidentGroups), 1});
}

void DemandModel::addWork(const Layout &Now, Demand &Each) const {
  Each.Issues = Each.Chain = IssuesPerThread;
  for (const BasicBlock *Block : S.Blocks) {
    const Loop *L = S.Flow.LI.getLoopFor(Block);
    const double Rounds = roundsOf(L, Now);
    const bool IsHeader = L && L->getHeader() == Block;
    double Issues = IsHeader ? IssuesPerRound : 0, Chain = Issues;
    bool Loads = false, Follows = false;
    for (const Instruction &I : *Block) {
      const double Copies = Now.copiesOf(S.Varies.of(&I));
      // Addresses of neighbours differ by constants.
      Issues += issuesOf(I) * (I.getType()->isIntegerTy(64) ? 1 : Copies);
      Chain += issuesOf(I) * std::sqrt(Copies);
      Loads |= isa<LoadInst>(I);
      Follows |= isa<LoadInst>(I) && I.getType()->isIntegerTy() &&
                 !I.getType()->isIntegerTy(8);
    }
    Each.Issues += Rounds * Issues;
    Each.Chain += Rounds * Chain;
    // The loads of an unrolled loop's trips are in flight together.
    const bool Overlap = L && L->getNumBlocks() == 1;
    const bool IsStaged = L && !Now.P.StagedLoads.empty();
    if (Loads)
      Each.Waits +=
          (Follows ? 1.5 : 1) * std::max(Rounds / (IsStaged  ? Now.P.Slice
                                                   : Overlap ? Neighbours
                                                             : 1),
                                         1.0);
  }
  if (!Now.P.StagedLoads.empty())
    Each.Barriers +=
        2 *
        roundsOf(S.Flow.LI.getLoopFor(
                     this->Loads[Now.P.StagedLoads.front()]->getParent()),
                 Now) /
        Now.P.Slice;
  Each.Barriers += Now.P.RecordParams.empty() ? 0 : 2;
}

void DemandModel::addCombining(const Layout &Now, Demand &Each) const {
  const double Size = Now.P.ClusterSize;
  const double Shuffled = std::min<double>(Size, S.Gpu.subGroupSize());
  for (Plan::SpreadLoop Planned : Now.P.SpreadLoops) {
    const InnerLoop &Loop = Loops[Planned.Number];
    const double Times = roundsOf(Loop.L->getParentLoop(), Now);
    double Words = 0, Exchanges = 0, Serial = 0, Steps = 0;
    for (PHINode *Phi : Loop.carried())
      Words += wordsOf(Phi);
    if (Planned.How == Plan::Carry::Freely) {
      Serial = Times * std::log2(Shuffled) * (Words > 0);
      Exchanges = Times * Words * (std::log2(Shuffled) + Size / Shuffled - 1);
      Steps = Exchanges;
      Each.Barriers += Size > Shuffled ? 2 * Times * std::max(Words, 1.0) : 0;
    } else {
      const Recurrence Chain = *Recurrence::find(Loop, S.Flow);
      const double Turns = roundsOf(Loop.L, Now) * Size;
      double Inputs = 0;
      for (Instruction *Input : Chain.Inputs)
        Inputs += wordsOf(Input);
      for (Instruction *Step : Chain.Steps)
        Steps += Turns * std::max(issuesOf(*Step), 1.0);
      Steps += Loop.constantTrips().value_or(1) % Now.P.ClusterSize
                   ? Turns * Words
                   : 0;
      const bool Relays = Planned.How == Plan::Carry::Relayed;
      Exchanges = Turns * (Relays ? Words : Inputs);
      Serial = Relays ? Turns : 0;
    }
    Each.Issues += Exchanges + Steps;
    Each.Chain += Steps + (Serial > 0 ? 0 : Exchanges);
    Each.Lines += Exchanges;
    Each.Exchanges += Serial;
  }
}

void DemandModel::addStream(const Stream &Used, const Layout &Now,
                            Demand &Each) const {
  const Plan &P = Now.P;
  // The accesses of one instruction of a row of threads, and of a whole group.
  SmallVector<Axis> Row, Tile;
  double Lanes = RowThreads, Copies = 1, Width = Used.Size, Walk = 0;
  auto AddLanes = [&](double Stride, double Count) {
    Row.push_back({Stride, std::min(Count, Lanes)});
    Lanes /= Row.back().Count;
  };
  for (auto [Number, Loop] : enumerate(Loops)) {
    const double Stride = Used.Strides[S.K.Rank + Number];
    if (Now.Spread.contains(Loop.L) && Loop.L->contains(Used.First)) {
      AddLanes(Stride, P.ClusterSize);
      Tile.push_back({Stride, double(P.ClusterSize)});
    }
    if (Loop.L == Used.Around)
      Walk = Stride * (Now.Spread.contains(Loop.L) ? P.ClusterSize : 1);
  }
  if (Row.empty())
    AddLanes(0, P.ClusterSize);
  for (unsigned Dim : P.Order) {
    const Spacing &Along = P.Dims[Dim];
    const double Stride = Used.Strides[Dim];
    AddLanes(Stride * Along.Run, Along.Threads);
    Tile.push_back({Stride, double(Along.tile())});
    Copies *= Stride == 0 ? 1 : Along.perThread();
    if (Stride == Used.Size && Along.Run > 1)
      Width = std::min<double>(Stride * Along.Run, VectorBytes);
  }

  // Members that lie close are fields or near neighbours, and the rest rows.
  double Rows = 0, Close = Used.Size;
  int64_t Start = 0;
  for (int64_t Offset : Used.Offsets) {
    if (Rows == 0 || Offset - Start > 2 * LineBytes) {
      Start = Offset;
      ++Rows;
    }
    Close = std::max<double>(Close, Offset - Start + Used.Size);
  }
  double Instructions = Used.Count * Copies * Used.Size / Width;
  if (Width == Used.Size && Close == Used.Size * Used.Count / Rows &&
      has_single_bit(uint64_t(Close)))
    Instructions /= (Width = std::min<double>(Close, VectorBytes)) / Used.Size;
  if (!Used.Writes && Used.Count > 1 && Now.PerThread > 1)
    Instructions *= S.loadsLeft(P);

  const auto *Param = dyn_cast<Argument>(Used.Array);
  const unsigned Number = Param ? Param->getArgNo() - S.K.Rank : UINT_MAX;
  const bool IsStaged = is_contained(P.RecordParams, Number) ||
                        any_of(P.StagedLoads, [&](unsigned Load) {
                          return Loads[Load] == Used.First;
                        });
  const bool IsBinned = any_of(
      P.BinParams, [&](Plan::BinParam Bin) { return Bin.Number == Number; });
  const double Rounds = roundsOf(Used.Around, Now);
  const double Lines = blocksTouched(Row, Width, LineBytes);
  Each.Lines += Rounds * Instructions * (IsStaged || IsBinned ? 1 : Lines);

  // A thread that walks through a sector finds it in the cache, if that holds
  // one for every thread.
  const double Steps =
      Walk > 0 && (IsStaged || Now.AtOnce * LineBytes <= 2 * OwnCacheBytes)
          ? std::max(std::floor(SectorBytes / Walk), 1.0)
          : 1;
  Tile.push_back({Walk, Steps});
  // The other rows are taken to lie along each slower dimension alike.
  double Halo = P.Order.size() > 1 ? 1 : Rows;
  for (unsigned Dim : drop_begin(P.Order))
    Halo += (Rows - 1) / double(P.Order.size() - 1) / P.Dims[Dim].tile();
  const double Shared = Halo * Rounds / Steps *
                        blocksTouched(Tile, Close, SectorBytes) * RowThreads /
                        std::max(P.groupSize(), RowThreads);
  if (IsStaged)
    Each.Lines += 2 * Shared * SectorBytes / LineBytes;
  if (isa<AtomicRMWInst>(Used.First))
    Each.Sectors += IsBinned ? 0 : Rounds * Used.Count * Copies * RowThreads;
  else if (Used.Writes && !IsStaged)
    Each.Sectors +=
        Rounds * Instructions * blocksTouched(Row, Width, SectorBytes);
  else
    Each.Sectors += Shared;
}

/// Each array moves once, unless a later loop comes back to rows that the cache
/// has lost by then.
double DemandModel::memoryBytes(const Layout &Now) const {
  double Once = 0, Again = 0, RowBytes = 0;
  SmallDenseSet<std::pair<const Value *, unsigned>> Seen;
  for (const Stream &Used : Streams) {
    SmallVector<Axis> Row;
    for (auto [Number, Loop] : enumerate(Loops))
      Row.push_back({Used.Strides[S.K.Rank + Number], tripsOf(Loop.L)});
    SmallVector<Axis> All = Row;
    for (auto [Stride, Count] : zip(Used.Strides, Counts))
      All.push_back({Stride, Count});
    const double Width = Used.Size * Used.Offsets.size();
    const double Bytes = SectorBytes * blocksTouched(All, Width, SectorBytes);
    const bool IsNew = !Seen.contains({Used.Array, true}) &&
                       (Used.Writes || !Seen.contains({Used.Array, false}));
    Seen.insert({Used.Array, Used.Writes});
    (IsNew ? Once : Again) += IsNew || Used.Around ? Bytes : 0;
    RowBytes += IsNew ? Bytes / Iterations : 0;
  }
  const double InFlight =
      std::min(Now.AtOnce / Now.P.ClusterSize * Now.PerThread,
               Iterations / S.K.Limits.ComputeUnits) *
      RowBytes;
  return Once + Again * std::clamp(InFlight / CacheShareBytes - 0.5, 0.0, 1.0);
}

Demand DemandModel::of(const Plan &P) const {
  Layout Now = {P};
  for (Plan::SpreadLoop Planned : P.SpreadLoops)
    Now.Spread[Loops[Planned.Number].L] = Planned;
  for (auto [Along, Count] : zip(P.Dims, Counts)) {
    Now.Groups *= std::ceil((Count + Along.Lead) / Along.tile());
    Now.PerThread *= Along.perThread();
  }
  Now.AtOnce = threadsAtOnce(Now);

  Demand Each;
  addWork(Now, Each);
  addCombining(Now, Each);
  for (const Stream &Used : Streams)
    addStream(Used, Now, Each);

  const double Groups = std::ceil(Now.Groups / S.K.Limits.ComputeUnits);
  const double Rows = Groups * divideCeil(P.groupSize(), RowThreads);
  const double Waves = std::max(Groups * P.groupSize() / Now.AtOnce, 1.0);
  return {.Issues = Rows * Each.Issues,
          .Lines = Rows * Each.Lines,
          .Sectors = Rows * Each.Sectors,
          .Bytes = memoryBytes(Now) / S.K.Limits.ComputeUnits,
          .Chain = Waves * Each.Chain,
          .Waits = Waves * Each.Waits,
          .Exchanges = Waves * Each.Exchanges,
          .Barriers = Waves * Each.Barriers,
          .Groups = Groups};
}

} // namespace gfx
