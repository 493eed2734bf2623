// Builds a GPU's entry point around the body, as the mapping says.
//
//   body(i, j, p, sum)   =>   gfx_kernel(rows, columns, p, partials):
//                               sum = identity
//                               for (t = group; t < tiles; t += groups)
//                                 i, j = corner of tile t + place of thread
//                                 if (i < rows && j < columns)
//                                   body(i, j, p, &sum)
//                               partials[group] = the group's sums, combined
#include "jit/Builder.h"
#include "jit/GroupReduction.h"
#include "jit/Stages.h"

using namespace llvm;

namespace gfx {
namespace {

class GridBuilder {
public:
  GridBuilder(Kernel &K, const GpuTarget &Gpu)
      : K(K), Map(K.Map), Gpu(Gpu), B(K.M->getContext()) {}

  void run() {
    createEntry(K, B, argumentTypes());
    Gpu.markEntry(*K.Entry, Map.Plan.GroupSize);
    readCounts();
    readParams();
    startAccumulators();
    emitTiles();
    if (!K.Reductions.empty())
      writePartials();
  }

private:
  using Point = SmallVector<Value *, GFX_MAX_RANK>;

  Value *constant(uint64_t N) {
    return B.CreateTrunc(B.getInt64(N), K.indexType());
  }
  Value *toIndex(Value *Id) { return B.CreateZExt(Id, K.indexType()); }

  SmallVector<Type *> argumentTypes() {
    SmallVector<Type *> Types(K.Rank, B.getInt64Ty());
    for (unsigned P = 0; P < K.paramCount(); ++P) {
      bool IsPointer = K.param(P)->getType()->isPointerTy();
      if (IsPointer)
        Types.push_back(B.getPtrTy(GlobalSpace));
      if (!IsPointer || Gpu.passesOffsets())
        Types.push_back(B.getInt64Ty());
    }
    return Types;
  }

  void readCounts() {
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      auto Known = K.Known.count(Dim);
      Value *Count = B.CreateTrunc(K.Entry->getArg(Dim), K.indexType());
      // The mask changes no count that matters, and shows LLVM their range.
      if (K.Known.Small)
        Count = B.CreateAnd(Count, INT32_MAX);
      Counts.push_back(Known ? constant(*Known) : Count);
    }
  }

  void readParams() {
    Argument *Next = K.Entry->arg_begin() + K.Rank;
    for (unsigned P = 0; P < K.paramCount(); ++P) {
      Type *Ty = K.param(P)->getType();
      Value *Arg = Next++;
      Arg->setName("p" + Twine(P));
      if (!Ty->isPointerTy()) {
        Params.push_back(fromBits(B, Arg, Ty));
        continue;
      }
      Arg = B.CreateAddrSpaceCast(Arg, Ty);
      Params.push_back(Gpu.passesOffsets() ? B.CreatePtrAdd(Arg, Next++) : Arg);
    }
    assumeAlignments(K, B, Params);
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
    Value *Size = constant(Map.Plan.Tile[Dim]);
    Value *Ragged = B.CreateIsNotNull(B.CreateURem(Counts[Dim], Size));
    return B.CreateNUWAdd(B.CreateUDiv(Counts[Dim], Size), toIndex(Ragged));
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
    else if (K.Rank == 1)
      emitTile(Group);
    else // An empty dimension must not reach the divisions.
      emitIf(B, B.CreateICmpULT(Group, Total), [&] { emitTile(Group); });
  }

  /// This thread's first iteration in a tile.
  Point locate(Value *Tile) {
    Point Indices(K.Rank);
    Value *Thread = toIndex(Gpu.threadId(B));
    for (unsigned Dim : Map.Order) {
      Value *Along = Tile;
      if (Dim != Map.Order.back()) {
        Tile = B.CreateUDiv(Along, Tiles[Dim]);
        Along = B.CreateURem(Along, Tiles[Dim]);
      }
      Value *Corner = B.CreateNUWMul(Along, constant(Map.Plan.Tile[Dim]));
      Value *Place = B.CreateAnd(Thread, Map.Threads[Dim] - 1);
      Indices[Dim] = B.CreateNUWAdd(Corner, Place);
      Thread = B.CreateLShr(Thread, Log2_32(Map.Threads[Dim]));
    }
    return Indices;
  }

  Value *isInside(const Point &Indices) {
    Value *Inside = B.getTrue();
    for (auto [Index, Count] : zip(Indices, Counts))
      Inside = B.CreateAnd(B.CreateICmpULT(Index, Count), Inside);
    return Inside;
  }

  /// The same thread's iteration that comes \p Repeat rows of threads later.
  Point advance(Point Indices, Value *Repeat) {
    unsigned Dim = Map.Order.front();
    Value *Distance =
        B.CreateNUWMul(toIndex(Repeat), constant(Map.Threads[Dim]));
    Indices[Dim] = B.CreateNUWAdd(Indices[Dim], Distance);
    return Indices;
  }

  void emitIfInside(const Point &Indices) {
    emitIf(B, isInside(Indices), [&] { emitIteration(K, B, Indices, Params); });
  }

  /// Away from the edge, repeats have no test between them, so that all their
  /// loads can be in flight together.
  void emitTile(Value *Tile) {
    Point First = locate(Tile);
    if (Map.Repeats == 1)
      return emitIfInside(First);
    auto Whole = [&] {
      for (unsigned Repeat = 0; Repeat < Map.Repeats; ++Repeat)
        emitIteration(K, B, advance(First, B.getInt32(Repeat)), Params);
    };
    auto Edge = [&] {
      emitTimes(B, Map.Repeats - 1,
                [&](Value *Repeat) { emitIfInside(advance(First, Repeat)); });
    };
    Point Last = advance(First, B.getInt32(Map.Repeats - 1));
    emitIf(B, isInside(Last), Whole, Edge);
  }

  void writePartials() {
    GroupReduction Combine(B, Gpu, Map.Plan.GroupSize);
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
  Point Counts;
  Point Tiles;
  SmallVector<Value *> Params;
  DenseMap<unsigned, Value *> Partials;
};

} // namespace

Error buildGrid(Kernel &K, const GpuTarget &Gpu) {
  GridBuilder(K, Gpu).run();
  return Error::success();
}

} // namespace gfx
