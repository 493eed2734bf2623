// Structured control flow and other idioms for the stages that write IR.
#include "jit/kernel/Builder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {

void emitIf(IRBuilder<> &B, Value *Condition, function_ref<void()> Then,
            function_ref<void()> Else) {
  Instruction *After = &*B.GetInsertPoint();
  Instruction *ThenEnd = nullptr;
  Instruction *ElseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, After->getIterator(), &ThenEnd,
                                &ElseEnd);
  B.SetInsertPoint(ThenEnd);
  Then();
  B.SetInsertPoint(ElseEnd);
  if (Else)
    Else();
  B.SetInsertPoint(After);
}

Instruction *emitLoop(IRBuilder<> &B, Value *Begin, Value *End, Value *Step,
                      function_ref<void(Value *)> Body) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Before = After->getParent();
  BasicBlock *Header = Before->splitBasicBlock(After, "loop");
  BasicBlock *Inside = Header->splitBasicBlock(After, "loop.body");
  BasicBlock *Exit = Inside->splitBasicBlock(After, "loop.end");

  Header->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(Begin->getType(), 2, "index");
  B.CreateCondBr(B.CreateICmpULT(Index, End), Inside, Exit);

  Instruction *Latch = Inside->getTerminator();
  Latch->setSuccessor(0, Header);
  B.SetInsertPoint(Latch);
  Body(Index);
  Index->addIncoming(Begin, Before);
  Index->addIncoming(B.CreateNUWAdd(Index, Step), Latch->getParent());
  B.SetInsertPoint(After);
  return Latch;
}

void addLoopOption(Instruction &Latch, StringRef Name,
                   std::optional<unsigned> Number) {
  IRBuilder<> B(&Latch);
  SmallVector<Metadata *, 2> Entry{MDString::get(B.getContext(), Name)};
  if (Number)
    Entry.push_back(ConstantAsMetadata::get(B.getInt32(*Number)));
  Latch.setMetadata(LLVMContext::MD_loop,
                    makePostTransformationMetadata(
                        B.getContext(), Latch.getMetadata(LLVMContext::MD_loop),
                        {Name}, MDNode::get(B.getContext(), Entry)));
}

void prepareToInline(Function &F) {
  // Its attributes were inferred for the host, and for one iteration.
  F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  F.addFnAttr(Attribute::AlwaysInline);
  F.setLinkage(GlobalValue::InternalLinkage);
  F.setCallingConv(CallingConv::C);
  F.setComdat(nullptr);
}

void emitTimes(IRBuilder<> &B, uint32_t Count,
               function_ref<void(Value *)> Body) {
  if (Count == 1)
    Body(B.getInt32(0));
  else
    emitLoop(B, B.getInt32(0), B.getInt32(Count), B.getInt32(1), Body);
}

AllocaInst *emitLocal(IRBuilder<> &B, Type *Ty) {
  BasicBlock &First = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&First, First.begin()).CreateAlloca(Ty);
}

Value *fromBits(IRBuilder<> &B, Value *Bits, Type *Ty) {
  if (Ty->isPointerTy())
    return B.CreateIntToPtr(Bits, Ty);
  Type *Narrow = B.getIntNTy(Ty->getPrimitiveSizeInBits());
  return B.CreateBitCast(B.CreateTrunc(Bits, Narrow), Ty);
}

Value *toBits(IRBuilder<> &B, Value *V, Type *Integer) {
  if (V->getType()->isPointerTy())
    return B.CreatePtrToInt(V, Integer);
  Type *Narrow = B.getIntNTy(V->getType()->getPrimitiveSizeInBits());
  return B.CreateZExt(B.CreateBitCast(V, Narrow), Integer);
}

void startKernel(Kernel &New, const Kernel &Like, IRBuilder<> &B, unsigned Rank,
                 ArrayRef<Type *> Params) {
  New.M = std::make_unique<Module>("kernel", B.getContext());
  New.M->setTargetTriple(Like.M->getTargetTriple());
  New.M->setDataLayout(Like.M->getDataLayout());
  SmallVector<Type *> All(Rank, B.getInt64Ty());
  append_range(All, Params);
  New.Body = Function::Create(FunctionType::get(B.getVoidTy(), All, false),
                              Function::ExternalLinkage, "gfx.body", *New.M);
  New.Body->addFnAttr("gfx-rank", std::to_string(Rank));
  New.Body->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", New.Body));
  B.SetInsertPoint(B.CreateRetVoid());
}

void createEntry(Kernel &K, IRBuilder<> &B, ArrayRef<Type *> Arguments) {
  K.Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), Arguments, false),
                       GlobalValue::ExternalLinkage, GFX_KERNEL_NAME, *K.M);
  K.Entry->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", K.Entry));
  B.SetInsertPoint(B.CreateRetVoid());
}

void assumeAlignments(const Kernel &K, IRBuilder<> &B,
                      ArrayRef<Value *> Params) {
  constexpr uint64_t PageBytes = 4096;
  for (auto [P, Bytes] : K.Known.Alignments)
    if (!K.Reductions.contains(P))
      B.CreateAlignmentAssumption(K.M->getDataLayout(), Params[P],
                                  std::min(Bytes, PageBytes));
}

CallInst *emitIteration(const Kernel &K, IRBuilder<> &B,
                        ArrayRef<Value *> Indices, ArrayRef<Value *> Params) {
  SmallVector<Value *> Args;
  for (Value *Index : Indices)
    Args.push_back(B.CreateZExt(Index, B.getInt64Ty(), "", /*IsNonNeg=*/true));
  append_range(Args, Params);
  return B.CreateCall(K.Body, Args);
}

CallInst *emitCall(IRBuilder<> &B, const Twine &Name, Type *Result,
                   ArrayRef<Value *> Args) {
  SmallVector<Type *> Types;
  for (Value *Arg : Args)
    Types.push_back(Arg->getType());
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name.str(), FunctionType::get(Result, Types, false));
  return B.CreateCall(Callee, Args);
}

} // namespace gfx
