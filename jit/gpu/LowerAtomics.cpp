// Reduces atomics to the few that every GPU has: relaxed operations on 32-bit
// and 64-bit integers, and fences, all with the scope of the device.
//
//   atomicrmw fmax ptr %p, float %x seq_cst   =>   fence seq_cst
//                                                  a loop around cmpxchg i32
//                                                  fence seq_cst
//
// An 8-bit or 16-bit operation works on the aligned word around it.
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "passes/common/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;

/// The place that one atomic instruction works on.
class Cell {
public:
  Cell(IRBuilder<> &B, Value *Address, Type *Ty, unsigned Bits)
      : B(B), Ty(Ty), Bits(Bits), WordTy(B.getIntNTy(std::max(Bits, 32U))),
        Address(Address), Shift(ConstantInt::get(WordTy, 0)),
        Scope(B.getContext().getOrInsertSyncScopeID("device")) {
    if (isWord())
      return;
    Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, B.getInt64Ty()), 3);
    this->Address = B.CreatePtrAdd(Address, B.CreateNeg(Byte));
    Shift = B.CreateShl(B.CreateTrunc(Byte, WordTy), 3);
  }

  Value *load() { return extract(loadWord()); }

  void store(Value *V) {
    if (isWord())
      B.CreateStore(toBits(B, V, WordTy), Address)->setAtomic(Relaxed, Scope);
    else
      update([&](Value *) { return V; });
  }

  /// Returns the old value, as do the functions below.
  Value *modify(AtomicRMWInst::BinOp Op, Value *V, bool HasFloatAdd) {
    if (isWord() && isUniversal(Op))
      return extract(native(Op, toBits(B, V, WordTy)));
    if (HasFloatAdd && Op == AtomicRMWInst::FAdd && Ty->isDoubleTy())
      return native(Op, V);
    if (HasFloatAdd && Op == AtomicRMWInst::FAdd && Ty->isFloatTy())
      return addFloat(V);
    return emulate(Op, V);
  }

  Value *compareExchange(Value *Expected, Value *New) {
    if (isWord())
      return extract(
          swapWord(toBits(B, Expected, WordTy), toBits(B, New, WordTy)));
    return update([&](Value *Old) {
      return B.CreateSelect(B.CreateICmpEQ(Old, Expected), New, Old);
    });
  }

private:
  bool isWord() const { return Bits >= 32; }

  static bool isUniversal(AtomicRMWInst::BinOp Op) {
    using RMW = AtomicRMWInst;
    return is_contained({RMW::Xchg, RMW::Add, RMW::Sub, RMW::And, RMW::Or,
                         RMW::Xor, RMW::Min, RMW::Max, RMW::UMin, RMW::UMax},
                        Op);
  }

  Value *native(AtomicRMWInst::BinOp Op, Value *V) {
    return B.CreateAtomicRMW(Op, Address, V, MaybeAlign(), Relaxed, Scope);
  }

  Value *emulate(AtomicRMWInst::BinOp Op, Value *V) {
    return update(
        [&](Value *Old) { return buildAtomicRMWValue(Op, B, Old, V); });
  }

  /// The instruction flushes subnormals to zero. That cannot show with an
  /// addend so large that it absorbs them and cannot cancel to one.
  Value *addFloat(Value *V) {
    Value *Old = emitLocal(B, Ty);
    Value *Large = B.CreateFCmpOGE(B.CreateUnaryIntrinsic(Intrinsic::fabs, V),
                                   ConstantFP::get(Ty, 0x1p-100));
    Value *Zero = B.CreateFCmpOEQ(V, ConstantFP::getZero(Ty));
    auto Add = [&] { B.CreateStore(native(AtomicRMWInst::FAdd, V), Old); };
    auto AddExactly = [&] {
      B.CreateStore(emulate(AtomicRMWInst::FAdd, V), Old);
    };
    // Zero is a common addend, and changes nothing but another zero.
    auto AddTiny = [&] {
      Value *Seen = load();
      B.CreateStore(Seen, Old);
      Value *Changes = B.CreateOr(
          B.CreateNot(Zero), B.CreateFCmpOEQ(Seen, ConstantFP::getZero(Ty)));
      emitIf(B, Changes, AddExactly);
    };
    emitIf(B, Large, Add, AddTiny);
    return B.CreateLoad(Ty, Old);
  }

  Value *loadWord() {
    LoadInst *Word = B.CreateLoad(WordTy, Address);
    Word->setAtomic(Relaxed, Scope);
    return Word;
  }

  Value *swapWord(Value *Expected, Value *New) {
    return B.CreateExtractValue(B.CreateAtomicCmpXchg(Address, Expected, New,
                                                      MaybeAlign(), Relaxed,
                                                      Relaxed, Scope),
                                0);
  }

  Value *extract(Value *Word) {
    return fromBits(B, B.CreateLShr(Word, Shift), Ty);
  }

  Value *insert(Value *Word, Value *V) {
    Value *Ones = ConstantInt::get(WordTy, maskTrailingOnes<uint64_t>(Bits));
    Value *Others = B.CreateAnd(Word, B.CreateNot(B.CreateShl(Ones, Shift)));
    return B.CreateOr(Others, B.CreateShl(toBits(B, V, WordTy), Shift));
  }

  Value *update(function_ref<Value *(Value *)> Compute) {
    Value *First = loadWord();
    Instruction *After = &*B.GetInsertPoint();
    BasicBlock *Before = After->getParent();
    BasicBlock *Retry = Before->splitBasicBlock(After, "atomic.retry");
    BasicBlock *Done = Retry->splitBasicBlock(After, "atomic.done");
    Retry->getTerminator()->eraseFromParent();

    B.SetInsertPoint(Retry);
    PHINode *Word = B.CreatePHI(WordTy, 2);
    Value *Old = extract(Word);
    Value *Seen = swapWord(Word, insert(Word, Compute(Old)));
    B.CreateCondBr(B.CreateICmpEQ(Seen, Word), Done, Retry);
    Word->addIncoming(First, Before);
    Word->addIncoming(Seen, Retry);
    B.SetInsertPoint(After);
    return Old;
  }

  IRBuilder<> &B;
  Type *Ty;
  unsigned Bits;
  Type *WordTy;
  Value *Address;
  Value *Shift;
  SyncScope::ID Scope;
};

struct Access {
  Value *Address;
  Type *Ty;
  Align Alignment;
  AtomicOrdering Order;
};

} // namespace

static Access describe(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return {I.getOperand(0), I.getType(), Load->getAlign(),
            Load->getOrdering()};
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return {I.getOperand(1), I.getOperand(0)->getType(), Store->getAlign(),
            Store->getOrdering()};
  if (auto *Modify = dyn_cast<AtomicRMWInst>(&I))
    return {I.getOperand(0), I.getType(), Modify->getAlign(),
            Modify->getOrdering()};
  auto &Swap = cast<AtomicCmpXchgInst>(I);
  return {I.getOperand(0), I.getOperand(1)->getType(), Swap.getAlign(),
          Swap.getMergedOrdering()};
}

/// No other thread sees a local, and GPUs have no atomics on their memory.
static void dropAtomicity(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    Store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Modify = dyn_cast<AtomicRMWInst>(&I))
    lowerAtomicRMWInst(Modify);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&I));
}

/// The locals that a pointer with these \p Objects may lead into.
static SmallVector<AllocaInst *> localsAmong(ArrayRef<const Value *> Objects,
                                             Function &F) {
  bool Unknown =
      !all_of(Objects, IsaPred<Argument, AllocaInst, GlobalVariable>);
  SmallVector<AllocaInst *> Locals = collect<AllocaInst>(F);
  erase_if(Locals, [&](AllocaInst *Local) {
    return !is_contained(Objects, Local) &&
           !(Unknown && compat::mayBeCaptured(Local));
  });
  return Locals;
}

/// Leaves \p I to the addresses outside \p Locals. The rest get a plain copy.
static void divertLocals(Instruction &I, Value *Address,
                         ArrayRef<AllocaInst *> Locals) {
  IRBuilder<> B(I.getNextNode());
  Value *Number = B.CreatePtrToInt(Address, B.getInt64Ty());
  Value *IsLocal = B.getFalse();
  for (AllocaInst *Local : Locals) {
    Value *Bytes = B.getInt64(*Local->getAllocationSize(I.getDataLayout()));
    Value *Offset =
        B.CreateSub(Number, B.CreatePtrToInt(Local, B.getInt64Ty()));
    IsLocal = B.CreateOr(B.CreateICmpULT(Offset, Bytes), IsLocal);
  }
  Instruction *Plain = I.clone();
  emitIf(
      B, IsLocal, [&] { B.Insert(Plain); },
      [&] { I.moveBefore(*B.GetInsertBlock(), B.GetInsertPoint()); });
  if (!I.use_empty()) {
    PHINode *Result = B.CreatePHI(I.getType(), 2);
    I.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, Plain->getParent());
    Result->addIncoming(&I, I.getParent());
  }
  dropAtomicity(*Plain);
}

static Value *emitRelaxed(IRBuilder<> &B, Instruction &I, Cell &Place,
                          const GpuTarget &Gpu) {
  if (isa<LoadInst>(I))
    return Place.load();
  if (isa<StoreInst>(I)) {
    Place.store(I.getOperand(0));
    return nullptr;
  }
  if (auto *Modify = dyn_cast<AtomicRMWInst>(&I))
    return Place.modify(Modify->getOperation(), Modify->getValOperand(),
                        Gpu.hasAtomicFloatAdd());
  Value *Old = Place.compareExchange(I.getOperand(1), I.getOperand(2));
  Value *Pair = B.CreateInsertValue(PoisonValue::get(I.getType()), Old, 0);
  return B.CreateInsertValue(Pair, B.CreateICmpEQ(Old, I.getOperand(1)), 1);
}

Error lowerAtomics(Kernel &K, const GpuTarget &Gpu) {
  SyncScope::ID Device = K.M->getContext().getOrInsertSyncScopeID("device");
  for (Instruction *I : collect(*K.Entry)) {
    if (!I->isAtomic())
      continue;
    if (auto *Fence = dyn_cast<FenceInst>(I)) {
      Fence->setSyncScopeID(Device);
      continue;
    }
    auto [Address, Ty, Alignment, Order] = describe(*I);
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Address, Objects, nullptr, 0);
    if (all_of(Objects, IsaPred<AllocaInst>)) {
      dropAtomicity(*I);
      continue;
    }
    unsigned Bits = I->getDataLayout().getTypeSizeInBits(Ty);
    if (Bits > 64 || Alignment.value() * 8 < Bits)
      return refuse(
          "atomics on a GPU must be aligned and at most 64 bits wide");
    if (auto Locals = localsAmong(Objects, *K.Entry); !Locals.empty())
      divertLocals(*I, Address, Locals);

    IRBuilder<> B(I);
    if (isReleaseOrStronger(Order))
      B.CreateFence(Order, Device);
    Cell Place(B, Address, Ty, Bits);
    Value *Result = emitRelaxed(B, *I, Place, Gpu);
    if (isAcquireOrStronger(Order))
      B.CreateFence(Order, Device);
    replace(I, Result);
  }
  return Error::success();
}

} // namespace gfx
