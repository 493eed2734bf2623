#include "passes/variables/Privatize.h"
#include "passes/clone/Placeholders.h"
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

void privatize(Clone &C, ArrayRef<Variable> Variables) {
  for (CallBase *Marker : callsTo(C.function(), marker::Variable))
    eraseCall(*Marker);
  Privatizer Rewrite(C);
  for (const Variable &V : Variables) {
    if (V.Accesses.empty())
      Rewrite.privatizeArray(V);
    else
      Rewrite.privatizeScalar(V);
  }
  separateNeighbours(C.function(), Variables);
}

} // namespace gfx
