// Builds a GfxHostKernel around the body, in vectors or ready for LLVM's own.
//
//   body(i, j, p, sum)   =>   gfx_kernel(params, begin, end):
//                               sum = *params[1]
//                               for (i = begin[0]; i < end[0]; ++i)
//                                 parallel for (j = begin[1]; j < end[1]; ++j)
//                                   body(i, j, params[0], &sum)
//                               *params[1] = sum
#include "jit/host/Host.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/Transforms.h"

using namespace llvm;

namespace gfx {

namespace {

class HostLoopBuilder {
public:
  explicit HostLoopBuilder(Kernel &K)
      : K(K), B(K.M->getContext()), Indices(K.Rank) {}

  void run() {
    createEntry(K, B, {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()});
    for (unsigned P = 0; P < K.paramCount(); ++P)
      Params.push_back(fromBits(B, readWord(0, P), K.param(P)->getType()));
    assumeAlignments(K, B, Params);
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      Begins.push_back(readBound(1, Dim));
      Ends.push_back(readBound(2, Dim));
    }

    // A single accumulator works on a copy, which can stay in a register.
    SmallVector<Value *> Originals = Params;
    auto Singles = make_filter_range(K.Reductions, [&](const auto &Entry) {
      return Entry.second.Count == 1 && !K.Known.Lengths.contains(Entry.first);
    });
    for (const auto &[P, R] : Singles) {
      Params[P] = emitLocal(B, R.Element);
      B.CreateStore(B.CreateLoad(R.Element, Originals[P]), Params[P]);
    }
    for (const Bins &Array : K.Map.Private)
      Params[Array.Param] = openTable(K, Array, B);
    if (lanes() > 1)
      vectorizeBody();
    else
      allowReordering(K);
    emitNest(K.Map.Order);
    for (const Bins &Array : K.Map.Private)
      flushTable(Array, Params[Array.Param], Originals[Array.Param], B);
    for (const auto &[P, R] : Singles)
      B.CreateStore(B.CreateLoad(R.Element, Params[P]), Originals[P]);
  }

private:
  LoadInst *readWord(unsigned Array, unsigned Index) {
    Type *Word = B.getInt64Ty();
    return B.CreateLoad(Word, B.CreateConstInBoundsGEP1_32(
                                  Word, K.Entry->getArg(Array), Index));
  }

  Value *readBound(unsigned Array, unsigned Dim) {
    Value *Bound = B.CreateTrunc(readWord(Array, Dim), K.indexType());
    if (!K.Known.Small)
      return Bound;
    // This changes no bound, and shows LLVM the range of the index.
    uint64_t Most =
        std::min<uint64_t>(K.Known.count(Dim).value_or(INT32_MAX), INT32_MAX);
    return B.CreateBinaryIntrinsic(Intrinsic::umin, Bound, B.getInt32(Most));
  }

  unsigned lanes() const { return K.Map.Dims[K.Map.Order[0]].Run; }
  Value *number(unsigned N) { return ConstantInt::get(K.indexType(), N); }

  void vectorizeBody() {
    OneRow = vectorize(*K.Body, K, K.Map.Order[0], lanes());
    if (K.Rank == 1 || K.Map.Dims[K.Map.Order[1]].Run == 1)
      return;
    SmallVector<SmallVector<unsigned>> Offsets;
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim)
      Offsets.push_back(
          to_vector(seq(Dim == K.Map.Order[1] ? K.Map.Dims[Dim].Run : 1)));
    SeveralRows =
        vectorize(*jamIterations(K, Offsets), K, K.Map.Order[0], lanes());
  }

  void callVector(Function *Vector, Value *Count) {
    SmallVector<Value *> Args;
    for (Value *Index : Indices)
      Args.push_back(B.CreateZExt(Index, B.getInt64Ty()));
    append_range(Args, Params);
    Args.push_back(B.CreateTrunc(Count, B.getInt32Ty()));
    B.CreateCall(Vector, Args);
  }

  /// Runs \p Body for each whole step along \p Dim, and returns where they end.
  Value *emitSteps(unsigned Dim, Value *Begin, Value *End, unsigned Step,
                   function_ref<void()> Body) {
    Value *Whole =
        B.CreateSub(End, B.CreateURem(B.CreateSub(End, Begin), number(Step)));
    Instruction *Latch =
        emitLoop(B, Begin, Whole, number(Step), [&](Value *Index) {
          Indices[Dim] = Index;
          Body();
        });
    addLoopOption(*Latch, "llvm.loop.unroll.disable");
    return Whole;
  }

  /// Body(lanes) for each vector along the fastest dimension.
  void emitVectors(function_ref<void(Value *)> Body) {
    unsigned Dim = K.Map.Order[0];
    Value *Rest = emitSteps(Dim, Begins[Dim], Ends[Dim], lanes(),
                            [&] { Body(number(lanes())); });
    Indices[Dim] = Rest;
    emitIf(B, B.CreateICmpULT(Rest, Ends[Dim]),
           [&] { Body(B.CreateSub(Ends[Dim], Rest)); });
  }

  void emitBlocks(unsigned Dim) {
    const Spacing &Rows = K.Map.Dims[Dim];
    emitLoop(B, Begins[Dim], Ends[Dim], number(Rows.tile()), [&](Value *Top) {
      Value *Bottom = B.CreateBinaryIntrinsic(
          Intrinsic::umin, B.CreateAdd(Top, number(Rows.tile())), Ends[Dim]);
      emitVectors([&](Value *Count) {
        Value *Rest = Top;
        if (SeveralRows)
          Rest = emitSteps(Dim, Top, Bottom, Rows.Run,
                           [&] { callVector(SeveralRows, Count); });
        emitSteps(Dim, Rest, Bottom, 1, [&] { callVector(OneRow, Count); });
      });
    });
  }

  void emitNest(ArrayRef<unsigned> Dims) {
    if (OneRow && Dims.size() == 1)
      return emitVectors([&](Value *Count) { callVector(OneRow, Count); });
    if (Dims.size() == 2 && K.Map.Dims[Dims.back()].tile() > 1)
      return emitBlocks(Dims.back());
    if (Dims.empty())
      return (void)emitIteration(K, B, Indices, Params);
    unsigned Dim = Dims.back();
    Instruction *Latch =
        emitLoop(B, Begins[Dim], Ends[Dim], ConstantInt::get(K.indexType(), 1),
                 [&](Value *Index) {
                   Indices[Dim] = Index;
                   emitNest(Dims.drop_back());
                 });
    if (Dims.size() == 1)
      markParallel(K, *Latch);
  }

  Kernel &K;
  IRBuilder<> B;
  SmallVector<Value *> Indices, Begins, Ends, Params;
  Function *OneRow = nullptr, *SeveralRows = nullptr;
};

} // namespace

Error buildHostLoops(Kernel &K) {
  HostLoopBuilder(K).run();
  return Error::success();
}

} // namespace gfx
