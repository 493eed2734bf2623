#include "passes/kernel/HostAddresses.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/Pointers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx {
void useHostAddresses(Function &Clone) {
  exposeGlobals(Clone);
  Invariants Invariant(Clone);
  useHostAddresses(
      Clone, [&](Value *V) { return Invariant.contains(V); },
      [](IRBuilderBase &B, Value *Pointer) {
        return createPlaceholder(B, Placeholder::HostAddress, B.getInt64Ty(),
                                 Pointer);
      },
      [&](Value *Address) {
        return any_of(findRoots(Address, Invariant), isLocal);
      });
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
