// Sends atomics on a small array to bins in group memory, which the group adds
// to the array once at the end.
//
//   atomicrmw add (gep %counts, %x), 1   =>   atomicrmw add (bin %x, copy), 1
//
// An array of integer accumulators becomes bins too, instead of a copy in each
// thread's local memory; the group's bins are then its partial result.
//
// Adjacent threads use different copies of a bin, in different banks. This
// needs one operator, results that nobody uses and no other access to the
// array.
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/AddBin.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// Returns false if anything but an atomic uses an address from \p Pointer.
static bool findAtomics(Value *Pointer,
                        SmallVectorImpl<AtomicRMWInst *> &Found) {
  return all_of(Pointer->uses(), [&](Use &U) {
    auto *Atomic = dyn_cast<AtomicRMWInst>(U.getUser());
    if (Atomic && U.getOperandNo() == AtomicRMWInst::getPointerOperandIndex()) {
      Found.push_back(Atomic);
      return true;
    }
    return isa<GetElementPtrInst>(U.getUser()) &&
           findAtomics(U.getUser(), Found);
  });
}

static std::optional<Reduction> reductionOf(const AtomicRMWInst &Atomic) {
  using RMW = AtomicRMWInst;
  constexpr std::pair<RMW::BinOp, GfxOp> Operators[] = {
      {RMW::Add, GFX_OP_ADD},  {RMW::FAdd, GFX_OP_ADD},
      {RMW::And, GFX_OP_AND},  {RMW::Or, GFX_OP_OR},
      {RMW::Xor, GFX_OP_XOR},  {RMW::Min, GFX_OP_MIN},
      {RMW::UMin, GFX_OP_MIN}, {RMW::Max, GFX_OP_MAX},
      {RMW::UMax, GFX_OP_MAX}};
  for (auto [Own, Op] : Operators)
    if (Own == Atomic.getOperation())
      return Reduction{Op, Atomic.getType(),
                       Own != RMW::UMin && Own != RMW::UMax, 0};
  return std::nullopt;
}

/// Whether iterations could tell when another's atomic takes effect.
static bool observesAtomics(Function &Body) {
  return any_of(instructions(Body), [](Instruction &I) {
    return I.isAtomic() && !(isa<AtomicRMWInst>(I) && I.use_empty());
  });
}

/// The atomic operation that \p Update, a step of a reduction, amounts to.
static std::optional<AtomicRMWInst::BinOp> atomicFor(Value *Update) {
  using RMW = AtomicRMWInst;
  if (auto *Extremum = dyn_cast<MinMaxIntrinsic>(Update)) {
    bool IsMax = ICmpInst::isGT(Extremum->getPredicate());
    return Extremum->isSigned() ? (IsMax ? RMW::Max : RMW::Min)
                                : (IsMax ? RMW::UMax : RMW::UMin);
  }
  switch (Operator::getOpcode(Update)) {
  case Instruction::Add:
    return RMW::Add;
  case Instruction::And:
    return RMW::And;
  case Instruction::Or:
    return RMW::Or;
  case Instruction::Xor:
    return RMW::Xor;
  default:
    return std::nullopt;
  }
}

/// Returns false unless every access from \p Pointer is a load, one operation
/// and a store back.
static bool findUpdates(Value *Pointer, SmallVectorImpl<LoadInst *> &Found) {
  size_t Loads = 0, Stores = 0;
  for (User *U : Pointer->users()) {
    if (auto *Load = dyn_cast<LoadInst>(U)) {
      User *Update = Load->hasOneUse() ? Load->user_back() : nullptr;
      auto *Store = Update && Update->hasOneUse()
                        ? dyn_cast<StoreInst>(Update->user_back())
                        : nullptr;
      if (!Store || Store->getPointerOperand() != Pointer || !atomicFor(Update))
        return false;
      Found.push_back(Load);
      ++Loads;
    } else if (isa<StoreInst>(U)) {
      ++Stores;
    } else if (!isa<GetElementPtrInst>(U) || !findUpdates(U, Found)) {
      return false;
    }
  }
  return Loads == Stores;
}

static std::optional<Bins> findAccumulatorBins(unsigned Param,
                                               const Kernel &K) {
  const Reduction &R = K.Reductions.at(Param);
  SmallVector<LoadInst *> Updates;
  if (R.Count == 1 || R.Op == GFX_OP_PRIVATE || R.Op == GFX_OP_LOGICAL_AND ||
      R.Op == GFX_OP_LOGICAL_OR ||
      !(R.Element->isIntegerTy(32) || R.Element->isIntegerTy(64)) ||
      !findUpdates(K.param(Param), Updates) || Updates.empty())
    return std::nullopt;
  auto Operation = atomicFor(Updates.front()->user_back());
  if (any_of(Updates, [&](LoadInst *Load) {
        return Load->getType() != R.Element ||
               atomicFor(Load->user_back()) != Operation;
      }))
    return std::nullopt;
  return Bins{Param, *Operation, R, /*IsPartial=*/true};
}

static void makeUpdatesAtomic(const Bins &Array, Kernel &K) {
  SmallVector<LoadInst *> Updates;
  findUpdates(K.param(Array.Param), Updates);
  for (LoadInst *Load : Updates) {
    auto *Update = cast<Instruction>(Load->user_back());
    auto *Store = cast<Instruction>(Update->user_back());
    IRBuilder<>(Store).CreateAtomicRMW(
        Array.Operation, Load->getPointerOperand(),
        Update->getOperand(Update->getOperand(0) == Load), MaybeAlign(),
        AtomicOrdering::Monotonic);
    for (Instruction *Old : {Store, Update, cast<Instruction>(Load)})
      Old->eraseFromParent();
  }
  K.Reductions.erase(Array.Param);
}

std::optional<Bins> findBins(unsigned Param, const Kernel &K) {
  if (K.Reductions.contains(Param))
    return findAccumulatorBins(Param, K);
  SmallVector<AtomicRMWInst *> Atomics;
  if (!K.Known.Disjoint.contains(Param) ||
      !findAtomics(K.param(Param), Atomics) || Atomics.empty() ||
      observesAtomics(*K.Body))
    return std::nullopt;
  AtomicRMWInst &First = *Atomics.front();
  std::optional<Reduction> Kind = reductionOf(First);
  unsigned Size = First.getType()->getScalarSizeInBits() / 8;
  if (!Kind || (Size != 4 && Size != 8))
    return std::nullopt;

  FunctionAnalyses Flow(*K.Body);
  uint64_t Extent = 0;
  for (AtomicRMWInst *Atomic : Atomics) {
    if (Atomic->getOperation() != First.getOperation() ||
        Atomic->getType() != First.getType() || Atomic->getAlign() < Size)
      return std::nullopt;
    const SCEV *Offset =
        Flow.SE.removePointerBase(Flow.SE.getSCEV(Atomic->getPointerOperand()));
    Extent = std::max(
        Extent,
        SaturatingAdd<uint64_t>(
            Flow.SE.getUnsignedRangeMax(Offset).getLimitedValue(), Size));
  }
  if (auto Given = K.Known.Extents.find(Param); Given != K.Known.Extents.end())
    Extent = std::min(Extent, Given->second);
  auto Aligned = K.Known.Alignments.find(Param);
  if (Extent > UINT32_MAX || Aligned == K.Known.Alignments.end() ||
      Aligned->second < Size)
    return std::nullopt;
  Kind->Count = Extent / Size;
  return Bins{Param, First.getOperation(), *Kind};
}

static Value *offsetFromRoot(IRBuilder<> &B, Value *Pointer) {
  Value *Offset = B.getInt32(0);
  while (auto *Step = dyn_cast<GetElementPtrInst>(Pointer)) {
    Value *Part = emitGEPOffset(&B, Step->getDataLayout(), Step);
    Offset = B.CreateAdd(B.CreateTrunc(Part, B.getInt32Ty()), Offset);
    Pointer = Step->getPointerOperand();
  }
  return Offset;
}

Error privatizeAtomics(Kernel &K, const GpuTarget &Gpu) {
  for (Bins &Array : K.Map.Private) {
    if (Array.IsPartial)
      makeUpdatesAtomic(Array, K);
    Array.Memory = Gpu.groupMemory(*K.M, Array.Kind.bytes() * Array.Copies);
    SmallVector<AtomicRMWInst *> Atomics;
    findAtomics(K.param(Array.Param), Atomics);
    for (AtomicRMWInst *Atomic : Atomics) {
      IRBuilder<> B(Atomic);
      Value *Copy = B.CreateAnd(Gpu.threadId(B), Array.Copies - 1);
      Value *Bin = B.CreateMul(offsetFromRoot(B, Atomic->getPointerOperand()),
                               B.getInt32(Array.Copies));
      Value *Own = B.CreateGEP(Array.Kind.Element, Array.Memory, Copy);
      Atomic->setOperand(AtomicRMWInst::getPointerOperandIndex(),
                         B.CreatePtrAdd(Own, Bin));
      Atomic->setOrdering(AtomicOrdering::Monotonic);
    }
  }
  return Error::success();
}

/// Body(I) for this thread's share of the numbers below Count.
static void emitShare(const Kernel &K, const GpuTarget &Gpu, IRBuilder<> &B,
                      uint32_t Count, function_ref<void(Value *)> Body) {
  emitLoop(B, Gpu.threadId(B), B.getInt32(Count),
           B.getInt32(K.Map.Grid.GroupSize), Body);
}

void clearBins(const Kernel &K, const GpuTarget &Gpu, IRBuilder<> &B) {
  for (const Bins &Array : K.Map.Private)
    emitShare(K, Gpu, B, Array.Kind.Count * Array.Copies, [&](Value *Slot) {
      B.CreateStore(Array.Kind.identity(),
                    B.CreateGEP(Array.Kind.Element, Array.Memory, Slot));
    });
  if (!K.Map.Private.empty())
    Gpu.barrier(B);
}

static void flushBin(const Bins &Array, Value *Bin, Value *Target,
                     IRBuilder<> &B) {
  const Reduction &Kind = Array.Kind;
  Value *Total = Kind.identity();
  for (unsigned Next = 0; Next < Array.Copies; ++Next) {
    // Each thread starts at another copy, again for the banks.
    Value *Copy =
        B.CreateAnd(B.CreateAdd(Bin, B.getInt32(Next)), Array.Copies - 1);
    Value *Slot = B.CreateAdd(B.CreateMul(Bin, B.getInt32(Array.Copies)), Copy);
    Total = Kind.combine(
        B, Total,
        B.CreateLoad(Kind.Element,
                     B.CreateGEP(Kind.Element, Array.Memory, Slot)));
  }
  if (Array.IsPartial)
    B.CreateStore(Total, B.CreateGEP(Kind.Element, Target, Bin));
  else
    addBin(Array, Total, Target, Bin, B);
}

void flushBins(const Kernel &K, const GpuTarget &Gpu, IRBuilder<> &B,
               ArrayRef<Value *> Params) {
  if (!K.Map.Private.empty())
    Gpu.barrier(B);
  for (const Bins &Array : K.Map.Private) {
    Value *Target = Params[Array.Param];
    if (Array.IsPartial)
      Target = B.CreatePtrAdd(
          Target, B.CreateMul(B.CreateZExt(Gpu.groupId(B), B.getInt64Ty()),
                              B.getInt64(Array.Kind.bytes())));
    emitShare(K, Gpu, B, Array.Kind.Count,
              [&](Value *Bin) { flushBin(Array, Bin, Target, B); });
  }
}

} // namespace gfx
