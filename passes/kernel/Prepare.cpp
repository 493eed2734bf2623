#include "passes/kernel/Prepare.h"
#include "passes/clone/Placeholders.h"
#include "passes/support/Pipeline.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {
namespace {

Function &createPrepare(Function &Iteration) {
  IRBuilder<> B(Iteration.getContext());
  return *Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
      Function::InternalLinkage, Iteration.getName() + ".prepare",
      Iteration.getParent());
}

Value *lowerPlaceholder(Instruction &Call, Value *Frame) {
  IRBuilder<> B(&Call);
  Value *Address = Call.getOperand(0);
  Type *T = Call.getType();
  if (placeholderKind(&Call) == Placeholder::Seed)
    return B.CreateLoad(T, Address);
  if (placeholderKind(&Call) == Placeholder::Record)
    return B.CreateCall(
        Call.getModule()->getOrInsertFunction("__gfx_record", T, B.getPtrTy(),
                                              B.getInt32Ty(), B.getInt32Ty()),
        {Frame, Call.getOperand(1), Call.getOperand(2)});
  if (placeholderKind(&Call) != Placeholder::Peek)
    return B.CreateBitOrPointerCast(Address, T);
  const DataLayout &Layout = Call.getDataLayout();
  FunctionCallee Peek = Call.getModule()->getOrInsertFunction(
      "__gfx_peek", B.getInt64Ty(), B.getPtrTy(), B.getPtrTy(), B.getInt32Ty(),
      B.getInt32Ty());
  Value *Bits = B.CreateCall(Peek, {Frame, Address,
                                    B.getInt32(Layout.getTypeStoreSize(T)),
                                    Call.getOperand(1)});
  return B.CreateBitOrPointerCast(
      B.CreateTrunc(Bits, B.getIntNTy(Layout.getTypeSizeInBits(T))), T);
}

} // namespace

SmallVector<Value *> loadCaptures(IRBuilderBase &B, const ForCall &Loop,
                                  Value *Block) {
  SmallVector<Value *> Captures;
  for (Argument &Arg : drop_begin(Loop.iteration().args()))
    Captures.push_back(B.CreateLoad(
        Arg.getType(),
        B.CreatePtrAdd(Block, B.getInt64(Captures.size() * CaptureSlotSize)),
        sourceName(Arg)));
  return Captures;
}

PrepareBuilder::PrepareBuilder(const ForCall &Loop)
    : F(createPrepare(Loop.iteration())),
      B(BasicBlock::Create(F.getContext(), "entry", &F)), Frame(F.getArg(1)),
      Arguments(Clone::FirstCapture) {
  Arguments[GFX_MAX_RANK] = B.CreateLoad(B.getInt64Ty(), Frame, "count");
  append_range(Arguments, loadCaptures(B, Loop, F.getArg(0)));
}

void PrepareBuilder::store(Value *V, Value *Base, size_t Offset) {
  B.CreateStore(V, B.CreatePtrAdd(Base, B.getInt64(Offset)));
}

Value *PrepareBuilder::element(size_t ArrayOffset, size_t ElementOffset) {
  Value *Array = B.CreateLoad(B.getPtrTy(),
                              B.CreatePtrAdd(Frame, B.getInt64(ArrayOffset)));
  return B.CreatePtrAdd(Array, B.getInt64(ElementOffset));
}

Value *PrepareBuilder::toBits(Value *V) {
  Type *Same = B.getIntNTy(F.getDataLayout().getTypeSizeInBits(V->getType()));
  return B.CreateZExt(B.CreateBitOrPointerCast(V, Same), B.getInt64Ty());
}

std::pair<Value *, Value *> PrepareBuilder::indices(unsigned D) {
  auto Load = [&](size_t Offset) {
    return B.CreateLoad(B.getInt64Ty(),
                        B.CreatePtrAdd(Frame, B.getInt64(Offset)));
  };
  Value *Begin = D == 0 ? Load(offsetof(GfxFrame, Piece.Begin))
                        : cast<Value>(B.getInt64(0));
  Value *End = D == 0 ? Load(offsetof(GfxFrame, Piece.End))
                      : Arguments[GFX_MAX_RANK + D];
  return {Begin, B.CreateSub(End, B.getInt64(1))};
}

void PrepareBuilder::addDimension(Value *Count) {
  store(Count, Frame, offsetof(GfxFrame, Counts) + Rank * sizeof(uint64_t));
  Arguments[GFX_MAX_RANK + Rank++] = Count;

  // What follows may read memory that only an iteration is entitled to.
  auto *Empty = BasicBlock::Create(F.getContext(), "empty", &F);
  auto *Next = BasicBlock::Create(F.getContext(), "runs", &F);
  B.CreateCondBr(B.CreateIsNull(Count), Empty, Next);
  ReturnInst::Create(F.getContext(), Empty);
  B.SetInsertPoint(Next);
}

void PrepareBuilder::addVariable(GfxOp Op, GfxType Type, Value *Address,
                                 Value *Size) {
  Value *Slot = element(offsetof(GfxFrame, Variables),
                        VariableCount++ * sizeof(GfxVariable));
  Value *Begin = toBits(Address);
  store(B.getInt32(Op), Slot, offsetof(GfxVariable, Op));
  store(B.getInt32(Type), Slot, offsetof(GfxVariable, Type));
  store(Begin, Slot, offsetof(GfxVariable, Bytes.Begin));
  store(B.CreateAdd(Begin, Size), Slot, offsetof(GfxVariable, Bytes.End));
}

void PrepareBuilder::addArg(Value *V, const ArgFields &Fields) {
  Value *Slot = element(offsetof(GfxFrame, Args), ArgCount++ * sizeof(GfxArg));
  Value *Bits = toBits(V), *Zero = B.getInt64(0);
  auto StoreEdge = [&](Value *Offset, size_t Field) {
    store(Offset ? B.CreateAdd(Bits, Offset) : Zero, Slot, Field);
  };
  store(Bits, Slot, offsetof(GfxArg, Value));
  store(Fields.Flags ? Fields.Flags : Zero, Slot, offsetof(GfxArg, Flags));
  StoreEdge(Fields.Read.Begin, offsetof(GfxArg, Read.Begin));
  StoreEdge(Fields.Read.End, offsetof(GfxArg, Read.End));
  StoreEdge(Fields.Written.Begin, offsetof(GfxArg, Written.Begin));
  StoreEdge(Fields.Written.End, offsetof(GfxArg, Written.End));
}

/// Calls a function of the runtime that takes the frame first.
void PrepareBuilder::tell(StringRef Callee, SmallVector<Value *> Operands) {
  Operands.insert(Operands.begin(), Frame);
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  B.CreateCall(F.getParent()->getOrInsertFunction(
                   Callee, FunctionType::get(B.getVoidTy(), Types, false)),
               Operands);
}

void PrepareBuilder::addSeed(GfxSeedRule Rule, GfxType Type, Value *Address,
                             Value *Size) {
  if (Rule != GFX_SEED_ANY)
    tell("__gfx_seed", {Address, Size, B.getInt32(Type), B.getInt32(Rule)});
}

void PrepareBuilder::addConflict(Value *Condition, const Twine &Reason) {
  if (Condition == B.getFalse())
    return;
  Value *Text = B.CreateGlobalString(Reason.str(), "gfx.reason");
  tell("__gfx_conflict",
       {B.CreateSelect(Condition, Text, Constant::getNullValue(B.getPtrTy()))});
}

void PrepareBuilder::offerWitness() {
  constexpr StringLiteral Name = "__gfx_offer_witness";
  auto *Offer = cast<Function>(
      F.getParent()
          ->getOrInsertFunction(Name, B.getVoidTy(), B.getPtrTy(), B.getPtrTy())
          .getCallee());
  Offer->setLinkage(Function::ExternalWeakLinkage);
  Instruction *Return = B.GetInsertBlock()->getTerminator();
  B.SetInsertPoint(Return);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNotNull(Offer), Return,
                                             /*Unreachable=*/false));
  tell(Name, {Witness});
}

void PrepareBuilder::setCost(Value *Cost) {
  store(Cost, Frame, offsetof(GfxFrame, Cost));
}

void PrepareBuilder::keep(Value *Peek) {
  // Any call will do, since it is gone before the function is used.
  Keepers.push_back(B.CreateCall(
      FunctionType::get(B.getVoidTy(), {Peek->getType()}, false), Frame, Peek));
}

Function &PrepareBuilder::finish() {
  B.CreateRetVoid();
  if (Witness)
    offerWitness();
  runPipeline(F, "instsimplify,early-cse,adce");
  for (Value *Keeper : Keepers)
    if (Keeper)
      cast<Instruction>(Keeper)->eraseFromParent();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.setDebugLoc({});
    if (placeholderKind(&I) != Placeholder::None) {
      I.replaceAllUsesWith(lowerPlaceholder(I, Frame));
      I.eraseFromParent();
    }
  }
  // Optimising one block of this length takes far more than linear time.
  constexpr unsigned MaxOptimized = 20'000;
  if (F.getInstructionCount() > MaxOptimized) {
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
  }
  return F;
}

} // namespace gfx
