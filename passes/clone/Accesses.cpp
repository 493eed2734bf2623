#include "passes/clone/Accesses.h"
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/MathFunctions.h"
#include "passes/common/Pointers.h"
#include "passes/common/Team.h"
#include "passes/loops/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {

/// Larger constants are data like any other.
constexpr uint64_t MaxEmbeddedBytes = 32 << 10;

Location Location::at(Value *Pointer, int64_t Size, const DataLayout &Layout) {
  APInt Offset(64, 0);
  Value *Base = Pointer->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  return {Base, Offset.getSExtValue(), Size};
}

SmallVector<Access, 0> findAccesses(Function &F, const Invariants &Invariant) {
  const DataLayout &Layout = F.getDataLayout();
  SmallVector<Access, 0> Accesses;
  for (Instruction &I : instructions(F))
    forEachAccess(I, [&](Value *Pointer, Value *Size, bool Reads, bool Writes) {
      std::optional<Location> Fixed;
      // An empty or impossible length, as dead code may have, names no bytes.
      if (auto *Bytes = dyn_cast<ConstantInt>(Size);
          Bytes && !Bytes->isZero() && Bytes->getValue().isIntN(48) &&
          Invariant.contains(Pointer))
        Fixed = Location::at(Pointer, Bytes->getSExtValue(), Layout);
      Accesses.push_back({&I, Pointer, Size, Reads, Writes,
                          findRoots(Pointer, Invariant), Fixed});
    });
  return Accesses;
}

SmallVector<Value *, 1> findRoots(Value *Pointer, const Invariants &Invariant) {
  return findRoots(Pointer, [&](Value *V) { return Invariant.contains(V); });
}

bool isPlain(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
}

Value *stripSteps(Value *Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Pointer))
    Pointer = Step->getPointerOperand();
  return Pointer;
}

bool isSameExpression(Value *A, Value *B, bool AndLoads, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  return A == B ||
         (First && Second && Depth < MaxDepth &&
          !isa<PHINode, AllocaInst>(First) && !First->mayHaveSideEffects() &&
          (AndLoads || !First->mayReadFromMemory()) &&
          First->isSameOperationAs(Second) &&
          std::equal(
              First->op_begin(), First->op_end(), Second->op_begin(),
              [&](Value *Left, Value *Right) {
                return isSameExpression(Left, Right, AndLoads, Depth + 1);
              }));
}

bool isUpdate(const Access &Write, ArrayRef<Access> Others) {
  // A load from a choice of addresses may have become a choice of loads.
  SetVector<Value *> Choices;
  Choices.insert(Write.Pointer);
  for (unsigned Index = 0; Index < Choices.size(); ++Index)
    if (auto *Select = dyn_cast<SelectInst>(Choices[Index]))
      Choices.insert(Select->op_begin() + 1, Select->op_end());
  auto IsChoice = [&](Value *Address) {
    return any_of(Choices, [&](Value *Choice) {
      return isSameExpression(Address, Choice);
    });
  };
  return Write.Reads ||
         any_of(
             Others,
             [&](const Access &A) { return A.Reads && IsChoice(A.Pointer); }) ||
         any_of(Write.I->getFunction()->getEntryBlock(), [&](Instruction &I) {
           return placeholderKind(&I) == Placeholder::Peek &&
                  IsChoice(I.getOperand(0));
         });
}

bool isEmbedded(const Value *Root) {
  auto *Global = dyn_cast<GlobalVariable>(Root);
  return Global && Global->isConstant() && Global->hasDefinitiveInitializer() &&
         !Global->isThreadLocal() &&
         !Global->getInitializer()->needsRelocation() &&
         Global->getDataLayout().getTypeAllocSize(Global->getValueType()) <=
             MaxEmbeddedBytes;
}

bool isLocal(const Value *Root) {
  return isa<AllocaInst>(Root) || isEmbedded(Root);
}

bool isOpaqueCall(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(Call) &&
         !Call->onlyAccessesInaccessibleMemory() && !isMathCall(*Call) &&
         !asCallTo(Call, marker::Variable) && !asCallTo(Call, marker::Serial) &&
         !isBarrier(Call) && !isEnding(I);
}

} // namespace gfx
