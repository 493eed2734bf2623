// Builds what one thread of a GPU does around the body, as the mapping says.
//
//   body(i, j, p, sum)   =>   thread(rows, columns, p, partials):
//                               sum = identity
//                               for (t = group; t < tiles; t += groups)
//                                 i, j = corner of tile t + place of thread
//                                 if (all of the thread's iterations exist)
//                                   jammed(i, j, p, &sum)
//                                 else
//                                   body(...) for each of those that do
//                               partials[group] = the group's sums, combined
#include "jit/gpu/Gpu.h"
#include "jit/gpu/GroupReduction.h"
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/transforms/Transforms.h"

using namespace llvm;

namespace gfx {
namespace {

class GridBuilder {
public:
  GridBuilder(Kernel &K, const GpuTarget &Gpu)
      : K(K), Map(K.Map), Gpu(Gpu), B(K.M->getContext()), Corners(K.Rank),
        Owned(K.Rank) {
    for (const Spacing &Along : Map.Dims) {
      SmallVector<unsigned> &List = Offsets.emplace_back();
      for (unsigned Step = 0; Step < Along.perThread(); ++Step)
        List.push_back(Step / Along.Run * Along.Threads * Along.Run +
                       Step % Along.Run);
      PerThread *= Along.perThread();
    }
  }

  Error run() {
    Jammed = jamIterations(K, Offsets);
    startThread();
    startAccumulators();
    clearBins(K, Gpu, B);
    emitTiles();
    flushBins(K, Gpu, B, Params);
    if (!K.Reductions.empty())
      writePartials();
    return finishThread();
  }

private:
  using Point = SmallVector<Value *, GFX_MAX_RANK>;

  Value *constant(uint64_t N) {
    return B.CreateTrunc(B.getInt64(N), K.indexType());
  }
  Value *toIndex(Value *Id) { return B.CreateZExt(Id, K.indexType()); }

  void startThread() {
    Thread = Function::Create(K.Body->getFunctionType(),
                              Function::ExternalLinkage, "gfx.thread", *K.M);
    Thread->setConvergent();
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", Thread));
    B.SetInsertPoint(B.CreateRetVoid());
    append_range(Params,
                 make_pointer_range(drop_begin(Thread->args(), K.Rank)));
    for (unsigned P = 0; P < K.paramCount(); ++P)
      if (K.param(P)->hasAttribute(Attribute::ReadOnly))
        cast<Argument>(Params[P])->addAttr(Attribute::ReadOnly);
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      auto Known = K.Known.count(Dim);
      Value *Count = B.CreateTrunc(Thread->getArg(Dim), K.indexType());
      // The mask changes no count that matters, and shows LLVM their range.
      if (K.Known.Small)
        Count = B.CreateAnd(Count, INT32_MAX);
      Counts.push_back(Known ? constant(*Known) : Count);
    }
  }

  Error finishThread() {
    for (Function *Callee : {K.Body, Jammed})
      prepareToInline(*Callee);
    K.Body = Thread;
    if (Error Failure = runPasses(K, "always-inline,globaldce"))
      return Failure;
    for (unsigned Dim = 0; Map.Overlaps && Dim < K.Rank; ++Dim) {
      resolveLandmark(*Thread, Landmark::Corner, Dim, Corners[Dim]);
      resolveLandmark(*Thread, Landmark::Owned, Dim, Owned[Dim]);
    }
    return runPasses(
        K,
        "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)");
  }

  void startAccumulators() {
    for (const auto &[P, R] : K.Reductions) {
      AllocaInst *Own =
          emitLocal(B, ArrayType::get(R.Element, std::max(R.Count, 1U)));
      // The body may count on the alignment that the host gives to arrays.
      Own->setAlignment(Align(16));
      Partials[P] = std::exchange(Params[P], Own);
      if (R.Op == GFX_OP_PRIVATE)
        continue;
      emitTimes(B, R.Count, [&](Value *I) {
        B.CreateStore(R.identity(), B.CreateInBoundsGEP(R.Element, Own, I));
      });
    }
  }

  Value *tilesAlong(unsigned Dim) {
    Value *Size = constant(Map.Dims[Dim].tile());
    Value *Length = B.CreateAdd(Counts[Dim], constant(Map.Dims[Dim].Lead));
    Value *Ragged = B.CreateIsNotNull(B.CreateURem(Length, Size));
    return B.CreateNUWAdd(B.CreateUDiv(Length, Size), toIndex(Ragged));
  }

  void emitTiles() {
    Value *Total = constant(1);
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      Tiles.push_back(tilesAlong(Dim));
      Total = B.CreateMul(Total, Tiles.back());
    }
    Value *Group = toIndex(Gpu.groupId(B));
    if (Map.Strided)
      emitLoop(B, Group, Total, toIndex(Gpu.groupCount(B)),
               [&](Value *Tile) { emitTile(Tile); });
    else if (K.iterations() ? *K.iterations() != 0 : K.Rank == 1)
      emitTile(Group);
    else // An empty dimension must not reach the divisions.
      emitIf(B, B.CreateICmpULT(Group, Total), [&] { emitTile(Group); });
  }

  Value *cornerOf(unsigned Dim, Value *Tile) {
    const Spacing &Along = Map.Dims[Dim];
    Value *Corner = Owned[Dim] = B.CreateNUWMul(Tile, constant(Along.tile()));
    if (Map.Overlaps && *K.Known.count(Dim) % Along.tile() != 0)
      Corner =
          B.CreateBinaryIntrinsic(Intrinsic::umin, Corner,
                                  constant(*K.Known.count(Dim) - Along.tile()));
    return Corners[Dim] = Corner;
  }

  /// This thread's first iteration in a tile.
  Point locate(Value *Tile) {
    Point Indices(K.Rank);
    Value *Cluster =
        B.CreateLShr(toIndex(Gpu.threadId(B)), Log2_32(Map.ClusterSize));
    for (unsigned Dim : Map.Order) {
      const Spacing &Along = Map.Dims[Dim];
      Value *Number = Tile;
      if (Dim != Map.Order.back()) {
        Tile = B.CreateUDiv(Number, Tiles[Dim]);
        Number = B.CreateURem(Number, Tiles[Dim]);
      }
      Value *Place = B.CreateNUWMul(B.CreateAnd(Cluster, Along.Threads - 1),
                                    constant(Along.Run));
      Indices[Dim] = B.CreateNUWAdd(cornerOf(Dim, Number), Place);
      if (Along.Lead)
        Indices[Dim] = B.CreateSub(Indices[Dim], constant(Along.Lead));
      Cluster = B.CreateLShr(Cluster, Log2_32(Along.Threads));
    }
    return Indices;
  }

  /// Whether some tile reaches past the space along \p Dim.
  bool isRagged(unsigned Dim) const {
    const Spacing &Along = Map.Dims[Dim];
    return !K.iterations() || Along.Lead ||
           *K.Known.count(Dim) % Along.tile() != 0;
  }

  /// With \p FromLead, also what lies before index 0 counts as inside.
  Value *isInside(const Point &Indices, bool FromLead = false) {
    Value *Inside = B.getTrue();
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      Value *Lead = constant(FromLead ? Map.Dims[Dim].Lead : 0);
      if (isRagged(Dim))
        Inside = B.CreateAnd(B.CreateICmpULT(B.CreateAdd(Indices[Dim], Lead),
                                             B.CreateAdd(Counts[Dim], Lead)),
                             Inside);
    }
    return Inside;
  }

  /// The thread's iteration number \p Step.
  Point advance(Point Indices, Value *Step) {
    Step = toIndex(Step);
    for (auto [Index, Along] : zip(Indices, Map.Dims)) {
      Value *Repeat = B.CreateAnd(B.CreateLShr(Step, Log2_32(Along.Run)),
                                  Along.Repeats - 1);
      Value *Far = B.CreateMul(Repeat, constant(Along.Threads * Along.Run));
      Index = B.CreateAdd(Index,
                          B.CreateAdd(Far, B.CreateAnd(Step, Along.Run - 1)));
      Step = B.CreateLShr(Step, Log2_32(Along.perThread()));
    }
    return Indices;
  }

  void emitIfInside(const Point &Indices) {
    emitIf(B, isInside(Indices), [&] { emitIteration(K, B, Indices, Params); });
  }

  void emitTile(Value *Tile) {
    Point First = locate(Tile);
    auto Whole = [&] {
      emitIteration(K, B, First, Params)->setCalledFunction(Jammed);
    };
    if (Map.Overlaps)
      return Whole();
    if (!Map.Copied.empty())
      return emitWithRecords(K, Gpu, B, Params, Corners[0],
                             [&] { emitIfInside(First); });
    if (PerThread == 1)
      return emitIfInside(First);
    auto Edge = [&] {
      Value *None = B.getInt32(0);
      Instruction *Latch =
          emitLoop(B, None, B.getInt32(PerThread), B.getInt32(1),
                   [&](Value *Step) { emitIfInside(advance(First, Step)); });
      addLoopOption(*Latch, "llvm.loop.unroll.disable");
    };
    // Most threads that have no work at all should not go round that loop.
    Point Last = advance(First, B.getInt32(PerThread - 1));
    emitIf(B, B.CreateAnd(isInside(First), isInside(Last)), Whole,
           [&] { emitIf(B, isInside(First, /*FromLead=*/true), Edge); });
  }

  void writePartials() {
    GroupReduction Combine(B, Gpu, Map.Grid.GroupSize);
    Value *Group = B.CreateZExt(Gpu.groupId(B), B.getInt64Ty());
    for (const auto &[P, R] : K.Reductions) {
      if (R.Op == GFX_OP_PRIVATE)
        continue;
      Value *Partial = B.CreatePtrAdd(
          Partials[P], B.CreateMul(Group, B.getInt64(R.bytes())));
      emitTimes(B, R.Count, [&](Value *I) {
        Value *Own = B.CreateInBoundsGEP(R.Element, Params[P], I);
        Value *Result = B.CreateInBoundsGEP(R.Element, Partial, I);
        Combine.emit(R, B.CreateLoad(R.Element, Own), Result);
      });
    }
  }

  Kernel &K;
  const Mapping &Map;
  const GpuTarget &Gpu;
  IRBuilder<> B;
  /// By dimension, how far the thread's iterations are from its first.
  SmallVector<SmallVector<unsigned>, GFX_MAX_RANK> Offsets;
  unsigned PerThread = 1;
  Function *Jammed = nullptr;
  Function *Thread = nullptr;
  Point Counts, Tiles, Corners, Owned;
  SmallVector<Value *> Params;
  DenseMap<unsigned, Value *> Partials;
};

} // namespace

Error buildGrid(Kernel &K, const GpuTarget &Gpu) {
  return GridBuilder(K, Gpu).run();
}

} // namespace gfx
