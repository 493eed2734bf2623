#include "passes/launch/Register.h"
#include "passes/common/Frontend.h"
#include "passes/loops/Marks.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gfx {

/// The index of GfxKernelFunction::Address.
constexpr unsigned AddressField = 7;

static IRBuilder<> startFunction(Module &M, const Twine &Name) {
  LLVMContext &Context = M.getContext();
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       Function::InternalLinkage, Name, M);
  return IRBuilder<>(BasicBlock::Create(Context, "entry", F));
}

/// A function that calls the runtime's \p Entry with each descriptor.
static Function *callForEach(Module &M, const std::string &Entry,
                             ArrayRef<Constant *> Descriptors) {
  IRBuilder<> B = startFunction(M, Entry + "s");
  for (Constant *Descriptor : Descriptors)
    B.CreateCall(M.getOrInsertFunction(Entry, B.getVoidTy(), B.getPtrTy()),
                 Descriptor);
  return B.CreateRetVoid()->getFunction();
}

void registerWithRuntime(Module &M, StringRef Kind,
                         ArrayRef<Constant *> Descriptors, int Priority) {
  if (Descriptors.empty())
    return;
  appendToGlobalCtors(
      M, callForEach(M, "__gfx_register_" + Kind.str(), Descriptors), Priority);
  appendToGlobalDtors(
      M, callForEach(M, "__gfx_unregister_" + Kind.str(), Descriptors),
      Priority);
}

void callAtStart(Module &M, StringRef Entry) {
  constexpr int DefaultPriority = 65535;
  // AddressSanitizer takes each constructor to have a body.
  IRBuilder<> B = startFunction(M, Entry + ".start");
  B.CreateCall(M.getOrInsertFunction(Entry, B.getVoidTy()));
  appendToGlobalCtors(M, B.CreateRetVoid()->getFunction(), DefaultPriority);
}

bool registerKernels(Module &M) {
  SmallVector<Constant *> Descriptors;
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
  registerWithRuntime(M, "kernel", Descriptors, EarlyPriority);
  return !Descriptors.empty();
}

} // namespace gfx
