#include "passes/loops/Captures.h"
#include "passes/common/Team.h"
#include "passes/loops/ForCall.h"
#include "passes/loops/Marks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace gfx {
namespace {

/// Whether some path from the start of \p From reads a promotable variable
/// before it writes it.
bool isLiveAt(AllocaInst &Variable, BasicBlock &From) {
  DenseMap<BasicBlock *, Instruction *> FirstUse;
  for (User *U : Variable.users()) {
    auto *I = cast<Instruction>(U);
    Instruction *&First = FirstUse[I->getParent()];
    if (!First || I->comesBefore(First))
      First = I;
  }
  BlockSet Reached;
  Reached.insert(&From);
  for (unsigned Index = 0; Index < Reached.size(); ++Index) {
    Instruction *First = FirstUse.lookup(Reached[Index]);
    if (First && !isa<StoreInst>(First) && !First->isLifetimeStartOrEnd())
      return true;
    if (!First)
      Reached.insert(succ_begin(Reached[Index]), succ_end(Reached[Index]));
  }
  return false;
}

/// Another thread may have written it by then.
bool isLiveAtBarrier(AllocaInst &Variable, const BlockSet &Blocks) {
  return any_of(Blocks, [&](BasicBlock *Block) {
    return isBarrier(&Block->front()) && isLiveAt(Variable, *Block);
  });
}

/// Whether code outside \p Blocks may keep \p Address for later.
bool escapes(Value &Address, const BlockSet &Blocks) {
  return any_of(Address.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (Blocks.contains(I->getParent()) || isa<LoadInst, MemIntrinsic>(I) ||
        I->isLifetimeStartOrEnd() || asCallTo(I, marker::Clause) ||
        asCallTo(I, marker::Variable))
      return false;
    if (isa<StoreInst>(I))
      return U.getOperandNo() != StoreInst::getPointerOperandIndex();
    if (std::optional<ForCall> Other = ForCall::from(I))
      return escapes(Other->argumentFor(U), Blocks);
    return !isa<GetElementPtrInst>(I) || escapes(*I, Blocks);
  });
}

/// The value of a promotable variable that is assigned once, or null.
Value *onlyValue(AllocaInst &Variable) {
  Value *Only = nullptr;
  for (User *U : Variable.users())
    if (auto *Store = dyn_cast<StoreInst>(U)) {
      if (Only)
        return nullptr;
      Only = Store->getValueOperand();
    }
  return Only;
}

/// The number that a promotable variable is set to once, perhaps by way of
/// others like it, or null.
Constant *onlyNumber(AllocaInst &Variable) {
  SmallPtrSet<AllocaInst *, 4> Seen;
  for (AllocaInst *Next = &Variable;
       Next && isAllocaPromotable(Next) && Seen.insert(Next).second;) {
    Value *Only = onlyValue(*Next);
    if (isa_and_nonnull<ConstantInt, ConstantFP>(Only))
      return Only->getType() == Variable.getAllocatedType()
                 ? cast<Constant>(Only)
                 : nullptr;
    auto *Load = dyn_cast_or_null<LoadInst>(Only);
    Next = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  }
  return nullptr;
}

/// The argument that \p V is a copy of, as 'this' and references are.
Argument *originalArgument(Value *V) {
  if (auto *Load = dyn_cast<LoadInst>(V))
    if (auto *Variable = dyn_cast<AllocaInst>(Load->getPointerOperand());
        Variable && isAllocaPromotable(Variable))
      V = onlyValue(*Variable);
  return dyn_cast_or_null<Argument>(V);
}

AttributeSet describePointer(Value *Pointer, const BlockSet &Blocks) {
  const DataLayout &Layout = Blocks[0]->getDataLayout();
  AttrBuilder Known(Blocks[0]->getContext());
  if (Argument *Arg = Pointer ? originalArgument(Pointer) : nullptr)
    Pointer = Arg;
  if (isa_and_nonnull<AllocaInst, GlobalVariable, Argument>(Pointer) &&
      Pointer->getType()->isPointerTy()) {
    bool CanBeNull, CanBeFreed;
    uint64_t Size =
        Pointer->getPointerDereferenceableBytes(Layout, CanBeNull, CanBeFreed);
    if (Size && !CanBeNull)
      Known.addDereferenceableAttr(Size).addAlignmentAttr(
          Pointer->getPointerAlignment(Layout));
    if (isa<AllocaInst>(Pointer) && !escapes(*Pointer, Blocks))
      Known.addAttribute(Attribute::NoAlias);
  }
  return AttributeSet::get(Blocks[0]->getContext(), Known);
}

Capture classify(Value &V, const CountedLoop &Loop, const BlockSet &Blocks) {
  if (!fitsInRegister(V.getType()))
    return {&V, Capture::Spilled, {}};
  auto *Variable = dyn_cast<AllocaInst>(&V);
  if (Variable && !Variable->isArrayAllocation() &&
      isAllocaPromotable(Variable)) {
    bool OnlyRead = all_of(Variable->users(), [&](User *U) {
      return isa<LoadInst>(U) ||
             !Blocks.contains(cast<Instruction>(U)->getParent());
    });
    if (Constant *Number = OnlyRead ? onlyNumber(*Variable) : nullptr)
      return {&V, Capture::Known, {}, Number};
    if (OnlyRead && fitsInRegister(Variable->getAllocatedType()))
      return {&V, Capture::Copied,
              describePointer(dyn_cast_or_null<Argument>(onlyValue(*Variable)),
                              Blocks)};
    if (!isLiveAt(*Variable, *Loop.Header) &&
        !isLiveAtBarrier(*Variable, Blocks))
      return {&V, Capture::Scratch, {}};
  }
  return {&V, Capture::Direct, describePointer(&V, Blocks)};
}

/// Globals that may turn out to be reductions or private. They are captured,
/// so that the host version can be given a copy in their place.
SmallSetVector<Constant *, 4> findVariableGlobals(const BlockSet &Blocks) {
  SmallSetVector<Constant *, 4> Globals;
  auto Consider = [&](Value *Address) {
    auto *Global = dyn_cast<GlobalVariable>(Address);
    if (Global && !Global->isThreadLocal())
      Globals.insert(Global);
  };
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Consider(Store->getPointerOperand());
      else if (CallBase *Marker = asCallTo(&I, marker::Variable))
        Consider(Marker->getArgOperand(marker::VariableBase));
      else if (std::optional<ForCall> Inner = ForCall::from(&I))
        for_each(Inner->captures(), Consider);
    }
  return Globals;
}

} // namespace

SmallVector<Capture> findCaptures(const CountedLoop &Loop,
                                  const BlockSet &Blocks) {
  SmallSetVector<Constant *, 4> Globals = findVariableGlobals(Blocks);
  convertUsersOfConstantsToInstructions(Globals.getArrayRef(),
                                        Loop.Body->getParent());

  SetVector<Value *> Outside(Globals.begin(), Globals.end());
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      for (Value *Operand : I.operands()) {
        auto *Definition = dyn_cast<Instruction>(Operand);
        if (isa<Argument>(Operand) ||
            (Definition && Definition != Loop.Index &&
             !Blocks.contains(Definition->getParent())))
          Outside.insert(Operand);
      }
  return map_to_vector<0>(Outside,
                          [&](Value *V) { return classify(*V, Loop, Blocks); });
}

} // namespace gfx
