// Turns an instruction that differs between lanes into one on vectors.
//
//   %x = load float, ptr %a[i]         %x = masked.load <16 x float> %a[i]
//   %y = load float, ptr %b[%k]   =>   %y = masked.gather <16 x float> %b[%k]
//   %q = sdiv i32 %n, %d               %q = sdiv %n, (select %mask, %d, 1)
//
// A lane outside the mask may hold poison, but never touches memory or traps.
#include "jit/host/Widener.h"
#include "jit/host/Host.h"
#include "jit/kernel/Builder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

Widener::Widener(const Kernel &K, const LaneDivergence &Paths, unsigned Lanes,
                 IRBuilder<> &B)
    : K(K), Paths(Paths), Lanes(Lanes), B(B),
      To(*B.GetInsertBlock()->getParent()), Count(To.getArg(To.arg_size() - 1)),
      Present(B.CreateICmpULT(laneNumbers(B.getInt32Ty()),
                              B.CreateVectorSplat(Lanes, Count))) {
  for (auto [Old, New] : zip(Paths.Index.getParent()->args(), To.args())) {
    if (&Old != &Paths.Index) {
      set(&Old, &New);
      continue;
    }
    Value *First =
        B.CreateVectorSplat(Lanes, B.CreateTrunc(&New, K.indexType()));
    set(&Old, B.CreateZExt(B.CreateAdd(First, laneNumbers(K.indexType())),
                           typeOf(&Old)));
  }
}

Value *Widener::laneNumbers(Type *Ty) {
  return B.CreateStepVector(FixedVectorType::get(Ty, Lanes));
}

Type *Widener::typeOf(Value *Old) const {
  return Paths.varies(Old) ? FixedVectorType::get(Old->getType(), Lanes)
                           : Old->getType();
}

AllocaInst *Widener::home(Value *Old) {
  AllocaInst *&Home = Homes[Old];
  if (!Home)
    Home = emitLocal(B, typeOf(Old));
  return Home;
}

Value *Widener::get(Value *Old) {
  return isa<Instruction, Argument>(Old) ? B.CreateLoad(typeOf(Old), home(Old))
                                         : Old;
}

Value *Widener::vector(Value *Old) {
  return Paths.varies(Old) ? get(Old) : B.CreateVectorSplat(Lanes, get(Old));
}

void Widener::set(Value *Old, Value *New) { B.CreateStore(New, home(Old)); }

/// Where lane 0 would go. A sum of 32 bits is exact only for a lane that runs.
Value *Widener::firstAddress(const Access &A, Value *Mask) {
  Type *Word = B.getInt64Ty();
  Value *Skipped = B.getInt64(0);
  if (Paths.isPartial(A.I->getParent())) {
    Value *Lane = B.CreateBinaryIntrinsic(
        Intrinsic::cttz, B.CreateBitCast(Mask, B.getIntNTy(Lanes)),
        B.getTrue());
    Skipped = B.CreateMul(B.CreateZExt(Lane, Word),
                          B.getInt64(A.Offset.factorOf(&Paths.Index)));
  }
  Value *Sum = Skipped;
  for (auto [Term, Factor] : A.Offset.Terms) {
    Value *Own =
        Term == &Paths.Index ? To.getArg(Paths.Index.getArgNo()) : get(Term);
    Sum = B.CreateAdd(
        Sum, B.CreateMul(B.CreateSExtOrTrunc(Own, Word), B.getInt64(Factor)));
  }
  Value *Outer = B.getInt64(A.outerConstant());
  Sum = B.CreateAdd(Sum, B.CreateSub(B.getInt64(A.Offset.Constant), Outer));
  if (A.Offset.Bits < 64)
    Sum = B.CreateSExt(B.CreateTrunc(Sum, B.getInt32Ty()), Word);
  return B.CreatePtrAdd(B.CreatePtrAdd(get(A.Root), B.CreateSub(Sum, Skipped)),
                        Outer);
}

/// Faster than a gather. A lane with no iteration repeats the last one's load.
Value *Widener::loadEach(const Access &A, Value *First) {
  Value *Last = B.CreateZExt(B.CreateSub(Count, B.getInt32(1)), B.getInt64Ty());
  Value *Stride = B.getInt64(A.Offset.factorOf(&Paths.Index));
  Value *All = PoisonValue::get(typeOf(A.I));
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    Value *Own =
        B.CreateBinaryIntrinsic(Intrinsic::umin, B.getInt64(Lane), Last);
    Value *Address = B.CreatePtrAdd(First, B.CreateMul(Own, Stride));
    All = B.CreateInsertElement(
        All, B.CreateAlignedLoad(A.I->getType(), Address, Align(1)), Lane);
  }
  return All;
}

Value *Widener::widenAccess(Instruction &I, Value *Mask) {
  Value *Stored = isa<StoreInst>(I) ? vector(I.getOperand(0)) : nullptr;
  std::optional<Access> A = Paths.strided(I, K);
  Instruction *New = nullptr;
  if (A && A->Offset.factorOf(&Paths.Index) == A->Size) {
    Value *First = firstAddress(*A, Mask);
    New = Stored ? B.CreateMaskedStore(Stored, First, Align(1), Mask)
                 : B.CreateMaskedLoad(typeOf(&I), First, Align(1), Mask);
  } else if (A && !Stored && !Paths.isPartial(I.getParent())) {
    return loadEach(*A, firstAddress(*A, Mask));
  } else {
    Value *Each = vector(getLoadStorePointerOperand(&I));
    Align Known = getLoadStoreAlignment(&I);
    New = Stored ? B.CreateMaskedScatter(Stored, Each, Known, Mask)
                 : B.CreateMaskedGather(typeOf(&I), Each, Known, Mask);
  }
  New->copyMetadata(I, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  return New;
}

Value *Widener::widenCall(CallInst &Call, Value *Mask) {
  SmallVector<Value *> Args;
  for (Value *Arg : Call.args()) {
    Value *All = vector(Arg);
    // Idle lanes get a value that keeps a library on its fast path.
    if (!Call.getCalledFunction()->isIntrinsic() || Call.arg_size() == 1)
      if (Arg->getType()->isFloatingPointTy())
        All = B.CreateSelect(Mask, All, ConstantFP::get(All->getType(), 0.5));
    Args.push_back(All);
  }
  return emitVectorCall(B, Call, Args);
}

Value *Widener::widenOperation(Instruction &I, Value *Mask) {
  Instruction *New = I.clone();
  New->dropUnknownNonDebugMetadata();
  New->mutateType(typeOf(&I));
  for (Use &Operand : New->operands())
    Operand.set(isa<GetElementPtrInst>(I) ? get(Operand) : vector(Operand));
  if (I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
    New->setOperand(1, B.CreateSelect(Mask, New->getOperand(1),
                                      ConstantInt::get(New->getType(), 1)));
  return B.Insert(New);
}

void Widener::widen(Instruction &I, Value *Mask) {
  if (isa<AssumeInst, DbgInfoIntrinsic>(I))
    return;
  Value *New = nullptr;
  if (!Paths.varies(&I)) {
    Instruction *Copy = I.clone();
    for (Use &Operand : Copy->operands())
      Operand.set(get(Operand));
    New = B.Insert(Copy);
  } else if (isa<LoadInst, StoreInst>(I)) {
    New = widenAccess(I, Mask);
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    New = widenCall(*Call, Mask);
  } else {
    New = widenOperation(I, Mask);
  }
  if (!I.getType()->isVoidTy())
    set(&I, New);
}

} // namespace gfx
