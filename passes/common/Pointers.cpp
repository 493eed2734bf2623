// A pointer leads back through steps, choices and freezes to its roots.
#include "passes/common/Pointers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {

SmallVector<Value *, 1> findRoots(Value *Pointer, IsInput Input) {
  SmallVector<Value *, 1> Roots;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(Pointer);
  for (unsigned Index = 0; Index < Seen.size(); ++Index) {
    Value *V = Seen[Index];
    bool Varies = !Input(V);
    if (auto *Step = dyn_cast<GEPOperator>(V))
      Seen.insert(Step->getPointerOperand());
    else if (auto *Frozen = dyn_cast<FreezeInst>(V))
      Seen.insert(Frozen->getOperand(0));
    else if (auto *Phi = dyn_cast<PHINode>(V); Phi && Varies)
      Seen.insert(Phi->op_begin(), Phi->op_end());
    else if (auto *Select = dyn_cast<SelectInst>(V); Select && Varies)
      Seen.insert(Select->op_begin() + 1, Select->op_end());
    else if (!isa<ConstantPointerNull, UndefValue>(V))
      Roots.push_back(V);
  }
  return Roots;
}

void forEachAccess(Instruction &I,
                   function_ref<void(Value *, Value *, bool, bool)> Visit) {
  auto SizeOf = [&](Value *V) {
    return ConstantInt::get(Type::getInt64Ty(I.getContext()),
                            I.getDataLayout().getTypeStoreSize(V->getType()));
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Visit(Load->getPointerOperand(), SizeOf(Load), true, false);
  else if (isa<StoreInst>(I))
    Visit(I.getOperand(1), SizeOf(I.getOperand(0)), false, true);
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Visit(I.getOperand(0), SizeOf(I.getOperand(1)), true, true);
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Visit(Copy->getRawSource(), Copy->getLength(), true, false);
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    Visit(Fill->getRawDest(), Fill->getLength(), false, true);
}

void findShapes(ArrayRef<Instruction *> Code, IsInput Mark) {
  if (Code.empty())
    return;
  const DominatorTree DT(*Code.front()->getFunction());
  LoopInfo Loops(DT);
  SetVector<Value *> Slice;
  // What chooses between two loops decides the plan.
  for (Loop *L : Loops.getLoopsInPreorder())
    if (findOptionMDForLoop(L, "gfx.loop.parallel"))
      for (auto *Above = DT[L->getHeader()]->getIDom(); Above;
           Above = Above->getIDom())
        if (auto *Branch =
                dyn_cast<BranchInst>(Above->getBlock()->getTerminator());
            Branch && Branch->isConditional())
          Slice.insert(Branch->getCondition());
  for (Instruction *I : Code) {
    Loop *Around = Loops.getLoopFor(I->getParent());
    if (isa<GetElementPtrInst>(I) ||
        (I->isTerminator() && Around && Around->isLoopExiting(I->getParent())))
      Slice.insert(I->op_begin(), I->op_end());
    else if (I->isIntDivRem())
      Slice.insert(I->getOperand(1));
  }
  for (unsigned Index = 0; Index < Slice.size(); ++Index) {
    Value *V = Slice[Index];
    if (!V->getType()->isIntegerTy() || isa<LoadInst>(V) || Mark(V))
      continue;
    if (auto *I = dyn_cast<Instruction>(V))
      Slice.insert(I->op_begin(), I->op_end());
  }
}

namespace {

struct AddressRewriter {
  Function &F;
  IsInput Input;
  function_ref<Value *(IRBuilderBase &, Value *)> AddressOfInput;
  IsInput IsExempt;
  DenseMap<Value *, Value *> Addresses{};
  SmallVector<std::pair<Instruction *, Value *>> Replaced{};

  Value *compute(Value *Pointer) {
    IRBuilder<> B(F.getContext());
    Type *Long = B.getInt64Ty();
    auto *I = dyn_cast<Instruction>(Pointer);
    B.SetInsertPoint(I ? *I->getInsertionPointAfterDef()
                       : F.getEntryBlock().getFirstInsertionPt());
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer))
      return B.CreateAdd(addressOf(Step->getPointerOperand()),
                         emitGEPOffset(&B, F.getDataLayout(), Step));
    if (Input(Pointer) && !isa<ConstantData>(Pointer))
      return AddressOfInput(B, Pointer);
    if (auto *Select = dyn_cast<SelectInst>(Pointer))
      return B.CreateSelect(Select->getCondition(),
                            addressOf(Select->getTrueValue()),
                            addressOf(Select->getFalseValue()));
    if (isa<FreezeInst>(Pointer))
      return B.CreateFreeze(addressOf(I->getOperand(0)));
    auto *Phi = dyn_cast<PHINode>(Pointer);
    if (!Phi)
      return B.CreatePtrToInt(Pointer, Long);
    B.SetInsertPoint(Phi);
    PHINode *Twin = B.CreatePHI(Long, Phi->getNumIncomingValues());
    Addresses[Phi] = Twin;
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Twin->addIncoming(addressOf(Incoming), From);
    return Twin;
  }

  Value *addressOf(Value *Pointer) {
    if (Value *Known = Addresses.lookup(Pointer))
      return Known;
    Value *Address = compute(Pointer);
    return Addresses[Pointer] = Address;
  }

  bool mayMove(Value *V) const {
    return V->getType()->isPointerTy() && any_of(findRoots(V, Input), Input);
  }

  bool haveOneRoot(Value *Left, Value *Right) const {
    auto Roots = findRoots(Left, Input);
    return Roots.size() == 1 && Roots == findRoots(Right, Input);
  }

  void rewrite(Instruction &I) {
    IRBuilder<> B(&I);
    if (isa<PtrToIntInst>(I) && mayMove(I.getOperand(0))) {
      Replaced.emplace_back(
          &I, B.CreateZExtOrTrunc(addressOf(I.getOperand(0)), I.getType()));
    } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      Value *Left = I.getOperand(0), *Right = I.getOperand(1);
      if ((mayMove(Left) || mayMove(Right)) && !haveOneRoot(Left, Right))
        Replaced.emplace_back(&I,
                              B.CreateICmp(Compare->getPredicate(),
                                           addressOf(Left), addressOf(Right)));
    } else if (isa<StoreInst>(I) && mayMove(I.getOperand(0)) &&
               !IsExempt(I.getOperand(1))) {
      I.setOperand(0, addressOf(I.getOperand(0)));
    }
  }
};

} // namespace

void useHostAddresses(Function &F, IsInput Input,
                      function_ref<Value *(IRBuilderBase &, Value *)> AddressOf,
                      IsInput IsExempt) {
  AddressRewriter Rewriter = {F, Input, AddressOf, IsExempt};
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    Rewriter.rewrite(*I);
  for (auto [Old, New] : Rewriter.Replaced) {
    Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
}

} // namespace gfx
