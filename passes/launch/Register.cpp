//===- Register.cpp - Registers kernel functions with the queue -----------===//

#include "passes/launch/Register.h"
#include "passes/frontend/Frontend.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gfx {

constexpr int Priority = 101;
/// The index of GfxKernelFunction::Address.
constexpr unsigned AddressField = 7;

/// A function that calls the runtime's \p Entry with each descriptor.
static Function *callForEach(Module &M, StringRef Entry,
                             ArrayRef<GlobalVariable *> Descriptors) {
  IRBuilder<> B(M.getContext());
  Function *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                 Function::InternalLinkage, Entry + "s", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", F));
  for (GlobalVariable *Descriptor : Descriptors)
    B.CreateCall(M.getOrInsertFunction(Entry, B.getVoidTy(), B.getPtrTy()),
                 Descriptor);
  B.CreateRetVoid();
  return F;
}

bool registerKernels(Module &M) {
  SmallVector<GlobalVariable *> Descriptors;
  for (GlobalVariable &Global : M.globals()) {
    MDNode *Options = Global.getMetadata(KernelMetadata);
    if (!Options || !Global.hasInitializer())
      continue;
    auto *Kernel = dyn_cast_or_null<Function>(
        Global.getInitializer()->getAggregateElement(AddressField));
    if (Kernel && Options->getNumOperands())
      Kernel->addFnAttr(KernelAttribute);
    Global.setMetadata(KernelMetadata, nullptr);
    Descriptors.push_back(&Global);
  }
  if (Descriptors.empty())
    return false;
  appendToGlobalCtors(M, callForEach(M, "__gfx_register_kernel", Descriptors),
                      Priority);
  appendToGlobalDtors(M, callForEach(M, "__gfx_unregister_kernel", Descriptors),
                      Priority);
  return true;
}

} // namespace gfx
