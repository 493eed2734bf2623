// Makes each message append a record to a log.
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

/// Failures have a log of their own, so that output never crowds them out.
constexpr uint32_t OutputLogWords = 2 << 20;
constexpr uint32_t FailureLogWords = 8 << 10;

/// The header, the iteration's indices and the values.
SmallVector<Value *> listWords(IRBuilderBase &B, CallInst &Message, Clone &C) {
  SmallVector<Value *> Words(1);
  for (unsigned D = 0; D < C.rank(); ++D)
    Words.push_back(C.index(D));
  uint64_t Header = constantOperand(&Message, 0) |
                    (Message.arg_size() - 1) << GFX_RECORD_COUNT_SHIFT;
  for (auto [Index, Arg] : enumerate(drop_begin(Message.args()))) {
    Value *V = Arg;
    // C promotes a float to double, which the device may lack.
    if (auto *Promoted = dyn_cast<FPExtInst>(V)) {
      V = B.CreateFPExt(Promoted->getOperand(0), B.getFloatTy());
      Header |= uint64_t(1) << (GFX_RECORD_FLOAT_SHIFT + Index);
    }
    Type *Bits =
        B.getIntNTy(Message.getDataLayout().getTypeSizeInBits(V->getType()));
    Words.push_back(
        B.CreateZExt(B.CreateBitOrPointerCast(V, Bits), B.getInt64Ty()));
  }
  Words.front() = B.getInt64(Header);
  return Words;
}

/// Adds to \p Counter unless it has reached \p Limit, so that it cannot wrap.
/// Returns its old value.
Value *addBelowLimit(IRBuilderBase &B, Value *Counter, uint32_t Amount,
                     uint32_t Limit) {
  Instruction *Next = &*B.GetInsertPoint();
  LoadInst *Seen = B.CreateAlignedLoad(B.getInt32Ty(), Counter, Align(4));
  Seen->setAtomic(AtomicOrdering::Monotonic);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateICmpULT(Seen, B.getInt32(Limit)), Next, false));
  AtomicRMWInst *Before =
      B.CreateAtomicRMW(AtomicRMWInst::Add, Counter, B.getInt32(Amount),
                        Align(4), AtomicOrdering::Monotonic);
  B.SetInsertPoint(Next);
  PHINode *Old = B.CreatePHI(B.getInt32Ty(), 2);
  Old->addIncoming(Seen, Seen->getParent());
  Old->addIncoming(Before, Before->getParent());
  return Old;
}

void append(CallInst &Message, Clone &C, uint32_t Capacity) {
  IRBuilder<> B(&*C.function().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Log = createPlaceholder(
      B, Placeholder::Log, B.getPtrTy(),
      {ConstantPointerNull::get(B.getPtrTy()), B.getInt32(Capacity)}, "log");
  B.SetInsertPoint(&Message);
  SmallVector<Value *> Words = listWords(B, Message, C);
  auto Field = [&](size_t Offset) {
    return B.CreatePtrAdd(Log, B.getInt64(Offset));
  };

  Value *At =
      addBelowLimit(B, Field(offsetof(GfxLog, Used)), Words.size(), Capacity);
  Instruction *Fits = nullptr, *Full = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateICmpULT(At, B.getInt32(Capacity)),
                                &Message, &Fits, &Full);
  B.SetInsertPoint(Fits);
  Value *Record = B.CreateGEP(B.getInt64Ty(), Field(sizeof(GfxLog)),
                              B.CreateZExt(At, B.getInt64Ty()));
  for (auto [Index, Word] : enumerate(Words))
    B.CreateStore(Word, B.CreateConstGEP1_64(B.getInt64Ty(), Record, Index));
  B.SetInsertPoint(Full);
  addBelowLimit(B, Field(offsetof(GfxLog, Dropped)), 1, GFX_MAX_DROPPED);
}

void returnAfter(CallInst &Message) {
  BasicBlock *Block = Message.getParent();
  changeToUnreachable(Message.getNextNode());
  ReplaceInstWithInst(Block->getTerminator(),
                      ReturnInst::Create(Block->getContext()));
}

} // namespace

void lowerMessages(Clone &C) {
  SmallVector<WeakVH> Messages;
  for (Instruction &I : instructions(C.function()))
    if (isMessage(I))
      Messages.emplace_back(&I);
  for (Value *Handle : Messages) {
    auto *Message = cast_or_null<CallInst>(Handle);
    if (!Message)
      continue;
    bool Fails = Message->doesNotReturn();
    if (Fails)
      returnAfter(*Message);
    append(*Message, C, Fails ? FailureLogWords : OutputLogWords);
    Message->eraseFromParent();
  }
}

} // namespace gfx
