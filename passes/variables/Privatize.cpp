#include "passes/variables/Privatize.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/UpdateChain.h"
#include "passes/loops/Marks.h"
#include "passes/variables/Sections.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {
namespace {

unsigned sizeOf(GfxType Type) {
  if (Type >= GFX_TYPE_F32)
    return Type == GFX_TYPE_F32 ? 4 : 8;
  return 1 << (Type - GFX_TYPE_I8) / 2;
}

uint64_t fixedSize(const Variable &V) {
  return cast<ConstantInt>(V.Size)->getZExtValue();
}

/// Whether the kernel can be compiled for the variable's size in advance.
bool isFixed(const Variable &V) {
  return isa<ConstantInt>(V.Size) && fixedSize(V) <= UINT32_MAX;
}

class Privatizer {
  Clone &C;
  IRBuilder<> B;

  void goToEntry() {
    B.SetInsertPoint(C.function().getEntryBlock().getTerminator());
  }

  SmallVector<Instruction *> returns() const {
    SmallVector<Instruction *> Returns;
    for (BasicBlock &Block : C.function())
      if (isa<ReturnInst>(Block.getTerminator()))
        Returns.push_back(Block.getTerminator());
    return Returns;
  }

  Value *createAccumulator(const Variable &V, Value *Address) {
    GfxType Type = V.Op == GFX_OP_PRIVATE ? GFX_TYPE_U8 : V.Type;
    uint64_t Count = isFixed(V) ? fixedSize(V) / sizeOf(Type) : 0;
    return createPlaceholder(B, Placeholder::Accumulator, B.getPtrTy(),
                             {Address, B.getInt32(V.Op), B.getInt32(Type),
                              B.getInt32(Count), V.Size},
                             encodeName(sourceName(*V.Base)));
  }

  Value *isLastIteration() {
    Value *IsLast = B.getTrue();
    for (unsigned D = 0; D < C.rank(); ++D)
      IsLast = B.CreateAnd(
          B.CreateICmpEQ(B.CreateAdd(C.index(D), B.getInt64(1)), C.count(D)),
          IsLast);
    return IsLast;
  }

  Value *toWord(Value *V) {
    Type *Bits = B.getIntNTy(
        C.function().getDataLayout().getTypeSizeInBits(V->getType()));
    return B.CreateZExt(B.CreateBitOrPointerCast(V, Bits), B.getInt64Ty());
  }

  /// A word that is the less, the more \p Best wins. The two zeros tie.
  Value *keyOf(Value *Best, CmpInst::Predicate Wins) {
    Value *Key = toWord(Best), *Middle = B.getInt64(uint64_t(1) << 63);
    if (CmpInst::isFPPredicate(Wins)) {
      uint64_t Sign = uint64_t(1)
                      << (Best->getType()->getScalarSizeInBits() - 1);
      Value *Magnitude = B.CreateAnd(Key, Sign - 1);
      Key = B.CreateSelect(B.CreateICmpEQ(Key, Magnitude),
                           B.CreateAdd(Middle, Magnitude),
                           B.CreateSub(Middle, Magnitude));
    } else if (CmpInst::isSigned(Wins)) {
      Key = B.CreateXor(B.CreateSExt(Best, B.getInt64Ty()), Middle);
    }
    return extremumOf(Wins) == GFX_OP_MAX ? B.CreateNot(Key) : Key;
  }

  /// A word that is least for the iteration that a serial run prefers in a tie.
  Value *precedenceOf(CmpInst::Predicate Wins) {
    Value *Number = C.index(0);
    for (unsigned D = 1; D < C.rank(); ++D)
      Number = B.CreateAdd(B.CreateMul(Number, C.count(D)), C.index(D));
    return CmpInst::isStrictPredicate(Wins)
               ? Number
               : B.CreateSub(B.getInt64(UINT64_MAX - 1), Number);
  }

  Value *wordAt(Value *Record, unsigned Index) {
    return B.CreateConstGEP1_64(B.getInt64Ty(), Record, Index);
  }

  /// Replaces the record at \p Accumulator with \p Words, if those are less.
  void offer(ArrayRef<Value *> Words, Value *Accumulator) {
    Value *Key = B.CreateLoad(B.getInt64Ty(), wordAt(Accumulator, 0));
    Value *Precedence = B.CreateLoad(B.getInt64Ty(), wordAt(Accumulator, 1));
    Value *IsLess = B.CreateSelect(B.CreateICmpEQ(Words[0], Key),
                                   B.CreateICmpULT(Words[1], Precedence),
                                   B.CreateICmpULT(Words[0], Key));
    B.SetInsertPoint(SplitBlockAndInsertIfThen(IsLess, B.GetInsertPoint(),
                                               /*Unreachable=*/false));
    for (auto [Index, Word] : enumerate(Words))
      B.CreateStore(Word, wordAt(Accumulator, Index));
  }

  /// A local that says whether the iteration has stored to \p Scalar.
  AllocaInst *watchStores(const ScalarAccesses &Scalar) {
    AllocaInst *Stored = IRBuilder<>(&C.function().getEntryBlock().front())
                             .CreateAlloca(B.getInt1Ty());
    B.CreateStore(B.getFalse(), Stored);
    for (Instruction *Store : Scalar)
      IRBuilder<>(Store).CreateStore(B.getTrue(), Stored);
    return Stored;
  }

public:
  explicit Privatizer(Clone &C) : C(C), B(C.function().getContext()) {}

  /// Going through a local variable lets inner loops keep it in a register.
  void privatizeScalar(const Variable &V) {
    Align Alignment = getLoadStoreAlignment(V.Accesses.front());
    AllocaInst &Local = redirectToLocal(V.Accesses);
    if (V.Op == GFX_OP_PRIVATE)
      return;
    Type *T = Local.getAllocatedType();
    goToEntry();
    Value *Target = B.CreatePtrAdd(V.Base, V.Offset);
    if (V.Op != GFX_OP_LAST) {
      Target = createAccumulator(V, Target);
      Alignment = Local.getAlign();
      B.CreateStore(B.CreateLoad(T, Target), &Local);
    }
    for (Instruction *Return : returns()) {
      B.SetInsertPoint(Return);
      if (V.Op == GFX_OP_LAST)
        B.SetInsertPoint(SplitBlockAndInsertIfThen(isLastIteration(), Return,
                                                   /*Unreachable=*/false));
      B.CreateAlignedStore(B.CreateLoad(T, &Local), Target, Alignment);
    }
  }

  /// Each iteration starts from the best's first value, and offers a record if
  /// it beats that.
  void privatizeContest(const Contest &Rules, ArrayRef<Variable> Fields) {
    SmallVector<AllocaInst *> Locals;
    for (const Variable &V : Fields)
      Locals.push_back(&redirectToLocal(V.Accesses));
    goToEntry();
    for (AllocaInst *Local : drop_begin(Locals))
      B.CreateStore(Constant::getNullValue(Local->getAllocatedType()), Local);
    Value *Record = createPlaceholder(B, Placeholder::Record, B.getPtrTy(),
                                      {ConstantPointerNull::get(B.getPtrTy()),
                                       B.getInt32(Rules.Members.front()),
                                       B.getInt32(Fields.size())});
    Value *Seed = createPlaceholder(B, Placeholder::Seed,
                                    Locals.front()->getAllocatedType(),
                                    wordAt(Record, GFX_RECORD_KEY_WORDS));
    B.CreateStore(Seed, Locals.front());
    Variable Whole = Fields.front();
    Whole.Type = GFX_TYPE_U64;
    Whole.Size = B.getInt64(8 * (GFX_RECORD_KEY_WORDS + Fields.size()));
    Value *Accumulator = createAccumulator(Whole, Record);
    AllocaInst *Stored = nullptr;
    for (const Variable &V : Fields)
      if (!Stored && !CmpInst::isStrictPredicate(Rules.Wins) &&
          isOnlyStored(V.Accesses))
        Stored = watchStores(V.Accesses);

    auto Read = [&](AllocaInst *Local) {
      return B.CreateLoad(Local->getAllocatedType(), Local);
    };
    for (Instruction *Return : returns()) {
      B.SetInsertPoint(Return);
      Value *Best = Read(Locals.front());
      Value *HasWon =
          Stored ? Read(Stored) : B.CreateCmp(Rules.Wins, Best, Seed);
      B.SetInsertPoint(
          SplitBlockAndInsertIfThen(HasWon, Return, /*Unreachable=*/false));
      SmallVector<Value *> Words{keyOf(Best, Rules.Wins),
                                 precedenceOf(Rules.Wins)};
      for (AllocaInst *Local : Locals)
        Words.push_back(toWord(Read(Local)));
      offer(Words, Accumulator);
    }
  }

  void privatizeArray(const Variable &V) {
    BasicBlock &Entry = C.function().getEntryBlock();
    goToEntry();
    Value *Copy;
    // Otherwise it needs the check that only an accumulator gets.
    if (V.Op == GFX_OP_PRIVATE && isFixed(V) && V.IsAlone && !V.IsGuessed) {
      AllocaInst *Local =
          IRBuilder<>(&Entry.front())
              .CreateAlloca(ArrayType::get(B.getInt8Ty(), fixedSize(V)));
      Local->setAlignment(Align(64));
      Copy = Local;
    } else {
      Copy = createAccumulator(V, B.CreatePtrAdd(V.Base, V.Offset));
    }
    rebase(V.Uses, B.CreatePtrAdd(Copy, B.CreateNeg(V.Offset)));
  }
};

} // namespace

void privatize(Clone &C, const Variables &Shared) {
  for (CallBase *Marker : callsTo(C.function(), marker::Variable))
    eraseCall(*Marker);
  Privatizer Rewrite(C);
  for (const Contest &Rules : Shared.Contests)
    Rewrite.privatizeContest(
        Rules, ArrayRef(Shared.Found)
                   .slice(Rules.Members.front(), Rules.Members.size()));
  for (const Variable &V : Shared.Found) {
    if (V.Accesses.empty())
      Rewrite.privatizeArray(V);
    else if (V.Op != GFX_OP_RECORD)
      Rewrite.privatizeScalar(V);
  }
  separateNeighbours(C.function(), Shared.Found);
}

} // namespace gfx
