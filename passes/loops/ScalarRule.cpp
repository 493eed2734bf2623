#include "passes/loops/ScalarRule.h"
#include "passes/common/Frontend.h"
#include "passes/loops/Fetches.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Temporaries.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {

/// Null unless \p V is a scalar variable of the program from outside \p L.
static Type *typeOfOuterScalar(Value *V, const Loop &L) {
  Type *Held = nullptr;
  if (auto *Local = dyn_cast<AllocaInst>(V)) {
    // The slots that clang makes for its own use have a dot in their names.
    StringRef Name = Local->getName();
    if (!L.contains(Local) && !Local->isArrayAllocation() &&
        (!Name.contains('.') || Name.contains(".addr")))
      Held = Local->getAllocatedType();
  } else if (auto *Global = dyn_cast<GlobalVariable>(V)) {
    if (!Global->isConstant() && !Global->isThreadLocal())
      Held = Global->getValueType();
  }
  return Held && (Held->isIntOrPtrTy() || Held->isFloatingPointTy()) ? Held
                                                                     : nullptr;
}

static MapVector<Value *, Type *>
findChanged(const Loop &L, const SmallPtrSetImpl<Value *> &Kept) {
  MapVector<Value *, Type *> Changed;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      for (Value *Operand : I.operands())
        if (Type *Held = typeOfOuterScalar(Operand, L);
            Held && !isa<LoadInst>(I) && !Kept.contains(Operand))
          Changed.insert({Operand, Held});
  return Changed;
}

static void replaceIn(const Loop &L, Value &Original, Value &Copy) {
  if (isa<AllocaInst>(Original))
    Copy.takeName(&Original);
  Original.replaceUsesWithIf(&Copy, [&](Use &U) {
    auto *User = dyn_cast<Instruction>(U.getUser());
    return User && L.contains(User);
  });
}

static void ownTemporaries(const Loop &L, const LoopInfo &LI,
                           Instruction &Start) {
  for (auto [Original, Held] : findChanged(L, SmallPtrSet<Value *, 1>()))
    if (auto *Local = dyn_cast<AllocaInst>(Original);
        Local && isTemporary(*Local, L, LI))
      replaceIn(L, *Local, *IRBuilder<>(&Start).CreateAlloca(Held));
}

/// With \p Start, each iteration makes its own copies there.
static void copyScalars(const Loop &L, Instruction *Start,
                        const SmallPtrSetImpl<Value *> &Kept) {
  BasicBlock *Before = L.getLoopPredecessor();
  if (!Before)
    return;
  BasicBlock &Entry = Before->getParent()->getEntryBlock();
  for (auto [Original, Held] : findChanged(L, Kept)) {
    const bool IsOwn = Start && none_of(Original->users(), [&](User *U) {
                         auto *I = dyn_cast<Instruction>(U);
                         return I && I->isAtomic() && L.contains(I);
                       });
    Value *Copy = IRBuilder<>(IsOwn ? Start : &Entry.front())
                      .CreateAlloca(Held, nullptr, Original->getName());
    replaceIn(L, *Original, *Copy);
    IRBuilder<> B(IsOwn ? Start : Before->getTerminator());
    B.CreateStore(B.CreateLoad(Held, Original), Copy);
  }
}

void applyScalarRule(Function &F, const LoopInfo &LI) {
  insertFetches(F);
  SmallVector<std::pair<CallBase *, const Loop *>> Ruled;
  DenseMap<const Loop *, SmallPtrSet<Value *, 4>> Kept;
  for (CallBase *Marker : callsTo(F, marker::Variable)) {
    auto *Op = dyn_cast<ConstantInt>(Marker->getArgOperand(marker::VariableOp));
    if (!Op || !Op->isNegative())
      continue;
    const Loop *L = LI.getLoopFor(Marker->getParent());
    Value *Base = Marker->getArgOperand(marker::VariableBase);
    if (L && is_contained({CopyScalarsOp, CopyScalarsEachOp, OwnTemporariesOp},
                          Op->getSExtValue())) {
      Ruled.emplace_back(Marker, L);
      continue;
    }
    if (isa<AllocaInst, GlobalVariable>(Base))
      Kept[L].insert(Base);
    eraseCall(*Marker);
    if (!isa<AllocaInst>(Base))
      RecursivelyDeleteTriviallyDeadInstructions(Base);
  }
  for (auto [Marker, L] : Ruled) {
    // A global that is marked for the device is mapped for good.
    for (GlobalObject *Marked : findMarked(*F.getParent()))
      Kept[L].insert(Marked);
    const int64_t Op =
        cast<ConstantInt>(Marker->getArgOperand(marker::VariableOp))
            ->getSExtValue();
    if (Op == OwnTemporariesOp)
      ownTemporaries(*L, LI, *Marker);
    else
      copyScalars(*L, Op == CopyScalarsEachOp ? Marker : nullptr, Kept[L]);
    eraseCall(*Marker);
  }
}

} // namespace gfx
