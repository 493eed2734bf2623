// Serves loads that a group reuses, or that cut across its threads, from a tile
// in group memory. The group copies the tile together, along whichever axis is
// contiguous.
//
//   for (k = 0; k < n; ++k)          for (k = 0; k < n; ++k)
//     s += a[i][k] * b[k][j];   =>     if (k % 8 == 0)
//                                        registers -> tiles, between barriers
//                                        next slices of a and b -> registers
//                                      s += ta[k % 8][i - i0] *
//                                           tb[k % 8][j - j0];
//
// Tiles must be whole (Mapping::Overlaps). Then every thread reaches every
// barrier, and the group copies nothing that the loop would not have read.
#include "jit/analysis/Linear.h"
#include "jit/analysis/Variance.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/Transforms.h"

using namespace llvm;

namespace gfx {

constexpr unsigned BankBytes = 4;

static std::optional<InnerLoop> loopAround(Instruction &I,
                                           const ControlFlow &Flow) {
  Loop *L = Flow.LI.getLoopFor(I.getParent());
  return L ? InnerLoop::match(*L) : std::nullopt;
}

bool canStage(LoadInst &Load, const Kernel &K, const ControlFlow &Flow) {
  std::optional<Access> Read = Access::of(Load, K);
  if (!Read || !Read->isInvariant() || !Read->Param ||
      !K.Known.Near.contains(*Read->Param) ||
      !(Load.getType()->isFloatingPointTy() || Load.getType()->isIntegerTy()) ||
      !has_single_bit(Read->Size) || Read->Size > sizeof(uint64_t) ||
      !Flow.alwaysRuns(Load.getParent()))
    return false;
  std::optional<InnerLoop> Loop = loopAround(Load, Flow);
  if (Flow.LI.getLoopFor(Load.getParent()) &&
      !(Loop && Loop->constantTrips() &&
        Loop->Index->getType()->isIntegerTy(32) && Loop->L->isOutermost() &&
        Loop->L->isInnermost() && Read->Offset.factorOf(Loop->Index)))
    return false;
  return all_of(make_first_range(Read->Offset.Terms), [&](Value *Term) {
    return isa<Argument>(Term) || (Loop && Term == Loop->Index);
  });
}

namespace {

/// One direction of a tile: a dimension of the space, or the inner loop.
struct Axis {
  std::optional<unsigned> Dim;
  unsigned Extent;
  int64_t Stride;     ///< In the array, in bytes.
  unsigned Pitch = 0; ///< In the tile, in bytes.
};

/// The shape of the tile for one load.
struct Shape {
  Shape(const Access &Read, const Plan &Layout, const Kernel &K,
        const std::optional<InnerLoop> &Loop) {
    for (unsigned Dim : Layout.Order)
      if (Read.strideAlong(K, Dim) && Layout.Dims[Dim].tile() > 1)
        Axes.push_back(
            {Dim, Layout.Dims[Dim].tile(), Read.strideAlong(K, Dim)});
    if (Loop)
      Axes.push_back(
          {std::nullopt, Layout.Slice, Read.Offset.factorOf(Loop->Index)});

    auto IsCloser = [](const Axis &A, const Axis &B) {
      return std::abs(A.Stride) < std::abs(B.Stride);
    };
    Bytes = Read.Size;
    for (Axis &Next : Axes) {
      Next.Pitch = Bytes;
      Bytes *= Next.Extent;
      Elements *= Next.Extent;
      // A transposing copy would otherwise put all its stores in one bank.
      if (&Next == &Axes.front() && min_element(Axes, IsCloser) != &Next)
        Bytes += std::clamp(Layout.Dims[*Next.Dim].Run * Read.Size, BankBytes,
                            VectorBytes);
    }
    sort(Axes, [](const Axis &A, const Axis &B) {
      return std::pair(std::abs(A.Stride), A.Pitch) <
             std::pair(std::abs(B.Stride), B.Pitch);
    });
  }

  /// From the most contiguous in the array to the least.
  SmallVector<Axis, 4> Axes;
  uint64_t Bytes;
  uint64_t Elements = 1;
};

class Tile {
public:
  Tile(const Access &Read, Kernel &K, const GpuTarget &Gpu,
       std::optional<InnerLoop> Loop, IRBuilder<> &B)
      : Read(Read), K(K), Loop(Loop), Form(Read, K.Map, K, Loop), B(B),
        Element(Read.I->getType()), Memory(Gpu.groupMemory(*K.M, Form.Bytes)),
        Thread(Gpu.threadId(B)), Run(chooseRun()) {
    unsigned Together = Run * K.Map.Grid.GroupSize;
    for (uint64_t First = 0; First < Form.Elements; First += Together)
      for (unsigned Within = 0; Within < Run; ++Within) {
        AllocaInst *Register = emitLocal(B, Element);
        markPerThread(*Register);
        Held.push_back({First + Within, Register});
      }
  }

  /// Reads this thread's part of the slice that starts at trip \p First.
  void fetch(Value *First) {
    for (auto [Number, Register] : Held) {
      auto *Load = cast<LoadInst>(Read.I->clone());
      Load->setOperand(0, arrayAddress(Number, First));
      B.Insert(Load);
      markPerThread(*B.CreateStore(Load, Register));
    }
  }

  void publish() {
    for (auto [Number, Register] : Held) {
      Value *Offset = B.getInt32(0);
      for (auto [Along, At] : zip(Form.Axes, coordinates(Number)))
        Offset =
            addTimes(Offset, B.CreateAdd(At.OfThread, B.getInt32(At.Fixed)),
                     Along.Pitch);
      markPerThread(*B.CreateStore(B.CreateLoad(Element, Register),
                                   B.CreatePtrAdd(Memory, Offset)));
    }
  }

  void replaceLoad() {
    B.SetInsertPoint(Read.I);
    Value *Offset = B.getInt32(0);
    for (const Axis &Along : Form.Axes) {
      Value *At = Along.Dim ? B.CreateSub(toWord(K.Body->getArg(*Along.Dim)),
                                          corner(*Along.Dim))
                            : B.CreateAnd(Loop->Index, Along.Extent - 1);
      Offset = addTimes(Offset, At, Along.Pitch);
    }
    replace(Read.I, B.CreateLoad(Element, B.CreatePtrAdd(Memory, Offset)));
  }

private:
  struct Coordinate {
    Value *OfThread;
    unsigned Fixed;
  };

  /// How many adjacent elements a thread copies: more than one only if they can
  /// become one access.
  unsigned chooseRun() const {
    const Axis &First = Form.Axes.front();
    if (First.Stride != Read.Size)
      return 1;
    Value *Term =
        First.Dim ? cast<Value>(K.Body->getArg(*First.Dim)) : Loop->Index;
    uint64_t Length =
        First.Dim ? *K.Known.count(*First.Dim) : *Loop->constantTrips();
    uint64_t Share =
        std::max<uint64_t>(Form.Elements / K.Map.Grid.GroupSize, 1);
    uint64_t Bytes = VectorBytes | Read.baseAlignment(K, Term) |
                     Read.Offset.Constant |
                     (Length | First.Extent | Share) * Read.Size;
    return std::max<unsigned>((Bytes & -Bytes) / Read.Size, 1);
  }

  /// Where element \p Number of this thread lies. Extents are powers of two, so
  /// the thread's bits and the number's never meet.
  SmallVector<Coordinate> coordinates(uint64_t Number) {
    SmallVector<Coordinate> All;
    Value *Bits = B.CreateMul(Thread, B.getInt32(Run));
    for (const Axis &Along : Form.Axes) {
      All.push_back({B.CreateAnd(Bits, Along.Extent - 1),
                     unsigned(Number % Along.Extent)});
      Bits = B.CreateLShr(Bits, Log2_32(Along.Extent));
      Number /= Along.Extent;
    }
    return All;
  }

  /// The last slice may be short. Its spare elements repeat the last run.
  Value *trip(Value *First, Coordinate At, bool IsContiguous) {
    unsigned Length = IsContiguous ? Run : 1, Within = At.Fixed % Length;
    Value *Trip = B.CreateAdd(B.CreateAdd(First, At.OfThread),
                              B.getInt32(At.Fixed - Within));
    uint64_t Trips = *Loop->constantTrips();
    if (Trips % K.Map.Slice != 0)
      Trip = B.CreateBinaryIntrinsic(Intrinsic::umin, Trip,
                                     B.getInt32(Trips - Length));
    return B.CreateAdd(Trip, B.getInt32(Within));
  }

  Value *arrayAddress(uint64_t Number, Value *First) {
    Value *Offset = B.getInt32(Read.Offset.Constant);
    for (auto [Term, Factor] : Read.Offset.Terms)
      if (auto *Arg = dyn_cast<Argument>(Term))
        Offset = addTimes(Offset,
                          Arg->getArgNo() < K.Rank ? corner(Arg->getArgNo())
                                                   : toWord(Arg),
                          Factor);
    for (auto [Along, At] : zip(Form.Axes, coordinates(Number))) {
      Value *Position = Along.Dim
                            ? B.CreateAdd(At.OfThread, B.getInt32(At.Fixed))
                            : trip(First, At, &Along == &Form.Axes.front());
      Offset = addTimes(Offset, Position, Along.Stride);
    }
    return B.CreatePtrAdd(Read.Root, B.CreateSExt(Offset, B.getInt64Ty()));
  }

  Value *corner(unsigned Dim) { return emitLandmark(B, Landmark::Corner, Dim); }
  Value *toWord(Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); }
  Value *addTimes(Value *Sum, Value *V, int64_t Times) {
    return B.CreateAdd(Sum, B.CreateMul(V, B.getInt32(Times)));
  }

  Access Read;
  Kernel &K;
  std::optional<InnerLoop> Loop;
  Shape Form;
  IRBuilder<> &B;
  Type *Element;
  Value *Memory;
  Value *Thread;
  unsigned Run;
  /// The elements that this thread carries from the array to the tile.
  SmallVector<std::pair<uint64_t, AllocaInst *>> Held;
};

} // namespace

uint64_t stagedBytes(LoadInst &Load, const Plan &Layout, const Kernel &K,
                     const ControlFlow &Flow) {
  Shape Form(*Access::of(Load, K), Layout, K, loopAround(Load, Flow));
  return alignTo(Form.Bytes, VectorBytes);
}

static void emitBarrier(const GpuTarget &Gpu, IRBuilder<> &B) {
  Gpu.barrier(B);
  markPerThread(*B.GetInsertPoint()->getPrevNode());
}

static void publishAll(MutableArrayRef<Tile> Tiles, const GpuTarget &Gpu,
                       IRBuilder<> &B) {
  emitBarrier(Gpu, B);
  for (Tile &Each : Tiles)
    Each.publish();
}

/// The next slice is on its way while the group works on this one.
static void refillBySlices(MutableArrayRef<Tile> Tiles, const InnerLoop &Loop,
                           unsigned Slice, const GpuTarget &Gpu,
                           IRBuilder<> &B) {
  uint64_t LastSlice = alignDown(*Loop.constantTrips() - 1, Slice);
  B.SetInsertPoint(Loop.L->getHeader()->getFirstInsertionPt());
  emitIf(B, B.CreateIsNull(B.CreateAnd(Loop.Index, Slice - 1)), [&] {
    publishAll(Tiles, Gpu, B);
    Value *Next = B.CreateBinaryIntrinsic(
        Intrinsic::umin, B.CreateAdd(Loop.Index, B.getInt32(Slice)),
        B.getInt32(LastSlice));
    for (Tile &Each : Tiles)
      Each.fetch(Next);
    // Coming last, this also keeps LLVM from delaying those loads.
    emitBarrier(Gpu, B);
  });
}

Error stageTiles(Kernel &K, const GpuTarget &Gpu) {
  if (K.Map.Staged.empty())
    return Error::success();
  ControlFlow Flow(*K.Body);
  std::optional<InnerLoop> Loop = loopAround(*K.Map.Staged.front(), Flow);
  IRBuilder<> B(Loop ? Loop->L->getLoopPreheader()->getTerminator()
                     : &*K.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::vector<Tile> Tiles;
  for (LoadInst *Load : K.Map.Staged)
    Tiles.emplace_back(*Access::of(*Load, K), K, Gpu, Loop, B)
        .fetch(B.getInt32(0));
  if (Loop) {
    refillBySlices(Tiles, *Loop, K.Map.Slice, Gpu, B);
  } else {
    publishAll(Tiles, Gpu, B);
    emitBarrier(Gpu, B);
  }
  for (Tile &Each : Tiles)
    Each.replaceLoad();

  if (Loop) {
    FunctionAnalyses Changed(*K.Body);
    unrollLoop(*Changed.LI.getLoopFor(Loop->Index->getParent()), K.Map.Slice,
               Changed);
  }
  return Error::success();
}

} // namespace gfx
