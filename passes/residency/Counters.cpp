#include "passes/residency/Counters.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {

static bool readsCounter(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->isInlineAsm())
    return StringRef(cast<InlineAsm>(Call->getCalledOperand())->getAsmString())
        .contains_insensitive("rdtsc");
  return Call && (Call->getIntrinsicID() == Intrinsic::readcyclecounter ||
                  Call->getIntrinsicID() == Intrinsic::x86_rdtsc ||
                  Call->getIntrinsicID() == Intrinsic::x86_rdtscp);
}

bool waitBeforeCounters(Module &M) {
  SmallVector<Instruction *> Readings;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (readsCounter(I) && !F.hasFnAttribute(Attribute::Naked))
        Readings.push_back(&I);
  for (Instruction *Reading : Readings) {
    constexpr StringLiteral Name = "__gfx_hold_wait";
    IRBuilder<> B(Reading);
    Function *Wait = M.getFunction(Name);
    if (!Wait)
      Wait = Function::Create(FunctionType::get(B.getVoidTy(), false),
                              Function::ExternalWeakLinkage, Name, M);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNotNull(Wait), Reading,
                                               /*Unreachable=*/false));
    B.CreateCall(Wait)->setDoesNotThrow();
  }
  return !Readings.empty();
}

} // namespace gfx
