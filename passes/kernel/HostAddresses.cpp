// Keeps device addresses out of a kernel's results.
#include "passes/kernel/HostAddresses.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Placeholders.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx {
namespace {

class AddressRewriter {
  Function &F;
  Invariants Invariant;
  DenseMap<Value *, Value *> Addresses;
  SmallVector<std::pair<Instruction *, Value *>> Replaced;

  Value *compute(Value *Pointer) {
    IRBuilder<> B(F.getContext());
    Type *Long = B.getInt64Ty();
    auto *I = dyn_cast<Instruction>(Pointer);
    B.SetInsertPoint(I ? *I->getInsertionPointAfterDef()
                       : F.getEntryBlock().getFirstInsertionPt());
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer))
      return B.CreateAdd(addressOf(Step->getPointerOperand()),
                         emitGEPOffset(&B, F.getDataLayout(), Step));
    if (Invariant.contains(Pointer) && !isa<ConstantData>(Pointer))
      return createPlaceholder(B, Placeholder::HostAddress, Long, Pointer);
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
    return V->getType()->isPointerTy() &&
           any_of(findRoots(V, Invariant),
                  [&](Value *Root) { return Invariant.contains(Root); });
  }

  bool haveOneRoot(Value *Left, Value *Right) const {
    auto Roots = findRoots(Left, Invariant);
    return Roots.size() == 1 && Roots == findRoots(Right, Invariant);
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
               none_of(findRoots(I.getOperand(1), Invariant), isLocal)) {
      I.setOperand(0, addressOf(I.getOperand(0)));
    }
  }

public:
  explicit AddressRewriter(Function &F) : F(F), Invariant(F) {}

  void run() {
    for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
      rewrite(*I);
    for (auto [Old, New] : Replaced) {
      Old->replaceAllUsesWith(New);
      Old->eraseFromParent();
    }
  }
};

} // namespace

void useHostAddresses(Function &Clone) {
  exposeGlobals(Clone);
  AddressRewriter(Clone).run();
}

void exposeGlobals(Function &Clone) {
  SetVector<Constant *> Constants;
  for (Instruction &I : instructions(Clone))
    for (Value *Operand : I.operands())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Constants.insert(cast<Constant>(Operand));
  SmallVector<Constant *> Globals;
  for (unsigned Index = 0; Index < Constants.size(); ++Index)
    if (isa<GlobalValue>(Constants[Index]))
      Globals.push_back(Constants[Index]);
    else
      for (Value *Operand : Constants[Index]->operands())
        Constants.insert(cast<Constant>(Operand));
  convertUsersOfConstantsToInstructions(Globals, &Clone);
}

} // namespace gfx
