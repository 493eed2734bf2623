// Takes an array of records through group memory. Adjacent threads then move
// adjacent words, and each cache line crosses once instead of once a field.
//
//   p[i].x += p[i].v;   =>   the group copies its records' x and v in
//                            own[thread].x += own[thread].v;
//                            the group copies their x out
//
// Only the fields that the body loads are read, and only those that it stores
// are written.
#include "jit/analysis/Linear.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"

using namespace llvm;

namespace gfx {

/// A mask has a bit for each.
constexpr unsigned MaxFields = 32;

/// Fails if \p Pointer has any use but linear accesses.
static bool findAccesses(Value *Pointer, const Kernel &K,
                         std::vector<Access> &Found) {
  return all_of(Pointer->uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I))
      return findAccesses(I, K, Found);
    std::optional<Access> A = Access::of(*I, K);
    if (!A || (A->isStore() && U.getOperandNo() == 0))
      return false;
    Found.push_back(*A);
    return true;
  });
}

std::optional<Records> findRecords(unsigned Param, const Kernel &K,
                                   const ControlFlow &Flow) {
  std::vector<Access> Found;
  if (K.Rank != 1 || !K.Known.Disjoint.contains(Param) ||
      !findAccesses(K.param(Param), K, Found) || Found.empty())
    return std::nullopt;
  const Access &First = *min_element(Found, [](auto &L, auto &R) {
    return L.Offset.Constant < R.Offset.Constant;
  });
  int64_t Word = First.Size, Stride = First.strideAlong(K, 0);
  if ((Word != 4 && Word != 8) || Stride <= 0 || Stride > MaxFields * Word ||
      First.Offset.Terms.size() != 1 || First.Offset.Constant % Word != 0 ||
      First.baseAlignment(K) % Word != 0)
    return std::nullopt;

  Records Array = {Param, First.Offset.Constant, unsigned(Word),
                   unsigned(Stride / Word)};
  for (const Access &A : Found) {
    uint64_t At = A.Offset.Constant - Array.Start;
    if (A.Size != Word || !A.Offset.hasSameTerms(First.Offset) ||
        At % Word != 0 || At >= uint64_t(Stride) ||
        !Flow.alwaysRuns(A.I->getParent()))
      return std::nullopt;
    (A.isStore() ? Array.Stored : Array.Loaded) |= 1U << At / Word;
  }
  return Array;
}

Error stageRecords(Kernel &K, const GpuTarget &Gpu) {
  for (Records &Array : K.Map.Copied) {
    Array.Memory = Gpu.groupMemory(*K.M, Array.bytes(K.Map.groupSize()));
    std::vector<Access> Found;
    findAccesses(K.param(Array.Param), K, Found);
    for (const Access &A : Found) {
      IRBuilder<> B(A.I);
      Value *Own = B.CreatePtrAdd(
          Array.Memory,
          B.CreateAdd(B.CreateMul(Gpu.threadId(B), B.getInt32(Array.bytes(1))),
                      B.getInt32(A.Offset.Constant - Array.Start)));
      Align Known(Array.Word);
      if (A.isStore())
        replace(A.I, B.CreateAlignedStore(A.I->getOperand(0), Own, Known));
      else
        replace(A.I, B.CreateAlignedLoad(A.I->getType(), Own, Known));
    }
  }
  return Error::success();
}

namespace {

/// Moves the words of one array's tile. A thread has one word in each round.
class TileCopier {
public:
  TileCopier(const Kernel &K, const GpuTarget &Gpu, IRBuilder<> &B,
             const Records &Array, Value *Base, Value *Corner)
      : B(B), Array(Array), Threads(K.Map.groupSize()), Thread(Gpu.threadId(B)),
        Word(B.getIntNTy(8 * Array.Word)) {
    Value *First = B.CreateZExt(Corner, B.getInt64Ty());
    Value *Bytes = B.CreateMul(First, B.getInt64(Array.Fields * Array.Word));
    Tile = B.CreatePtrAdd(Base, B.CreateAdd(Bytes, B.getInt64(Array.Start)));
    Value *Left = B.CreateSub(B.getInt64(*K.Known.count(0)), First);
    Present = B.CreateTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::umin, Left, B.getInt64(Threads)),
        B.getInt32Ty());
  }

  /// Without branches, all loads are in flight at once. So a thread that has no
  /// word to load repeats the tile's first.
  void copyIn() {
    SmallVector<Value *> Words;
    for (unsigned Round = 0; Round < Array.Fields; ++Round)
      Words.push_back(B.CreateLoad(
          Word, inArray(B.CreateSelect(
                    isAmong(Array.Loaded, number(Round)), number(Round),
                    B.getInt32(countr_zero(Array.Loaded))))));
    for (unsigned Round = 0; Round < Array.Fields; ++Round)
      B.CreateStore(Words[Round], inGroup(number(Round)));
  }

  void copyOut() {
    for (unsigned Round = 0; Round < Array.Fields; ++Round) {
      Value *Number = number(Round);
      Value *Result = B.CreateLoad(Word, inGroup(Number));
      emitIf(B, isAmong(Array.Stored, Number),
             [&] { B.CreateStore(Result, inArray(Number)); });
    }
  }

private:
  Value *number(unsigned Round) {
    return B.CreateNUWAdd(Thread, B.getInt32(Round * Threads));
  }
  Value *recordOf(Value *Number) {
    return B.CreateUDiv(Number, B.getInt32(Array.Fields));
  }

  Value *isAmong(uint32_t Mask, Value *Number) {
    Value *Exists =
        B.CreateICmpULT(Number, B.CreateMul(Present, B.getInt32(Array.Fields)));
    if (unsigned(popcount(Mask)) == Array.Fields)
      return Exists;
    Value *Field = B.CreateURem(Number, B.getInt32(Array.Fields));
    return B.CreateAnd(Exists, B.CreateIsNotNull(B.CreateAnd(
                                   B.CreateShl(B.getInt32(1), Field), Mask)));
  }

  Value *inArray(Value *Number) {
    return B.CreateGEP(Word, Tile, B.CreateZExt(Number, B.getInt64Ty()));
  }
  Value *inGroup(Value *Number) {
    if (Array.pitch() != Array.Fields)
      Number = B.CreateAdd(Number, recordOf(Number));
    return B.CreateGEP(Word, Array.Memory, Number);
  }

  IRBuilder<> &B;
  const Records &Array;
  unsigned Threads;
  Value *Thread;
  Type *Word;
  Value *Tile = nullptr;
  Value *Present = nullptr; ///< How many records the tile has.
};

} // namespace

void emitWithRecords(const Kernel &K, const GpuTarget &Gpu, IRBuilder<> &B,
                     ArrayRef<Value *> Params, Value *Corner,
                     function_ref<void()> Iteration) {
  for (const Records &Array : K.Map.Copied)
    if (Array.Loaded)
      TileCopier(K, Gpu, B, Array, Params[Array.Param], Corner).copyIn();
  Gpu.barrier(B);
  Iteration();
  Gpu.barrier(B);
  for (const Records &Array : K.Map.Copied)
    if (Array.Stored)
      TileCopier(K, Gpu, B, Array, Params[Array.Param], Corner).copyOut();
  if (K.Map.Strided)
    Gpu.barrier(B);
}

} // namespace gfx
