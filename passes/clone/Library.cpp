#include "passes/clone/Library.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "GfxLibraryBegin: .incbin \"" GFX_LIBRARY_BITCODE "\"\n"
    "GfxLibraryEnd:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char GfxLibraryBegin[],
    GfxLibraryEnd[];

namespace gfx {
namespace {

/// Function bodies are read only when they are linked.
std::unique_ptr<Module> openLibrary(Module &User) {
  StringRef Bitcode(GfxLibraryBegin, GfxLibraryEnd - GfxLibraryBegin);
  std::unique_ptr<Module> Library = cantFail(getLazyBitcodeModule(
      MemoryBufferRef(Bitcode, "gfx library"), User.getContext()));
  cantFail(Library->materializeMetadata());
  for (NamedMDNode &Node : make_early_inc_range(Library->named_metadata()))
    Library->eraseNamedMetadata(&Node);
  Library->setTargetTriple(User.getTargetTriple());
  Library->setDataLayout(User.getDataLayout());
  return Library;
}

SmallVector<CallBase *> findExternalCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
          !Callee->getName().starts_with("gfx."))
        Calls.push_back(Call);
  return Calls;
}

/// Replaces nan("") and nan("123"), which not every LLVM does by itself.
bool foldNan(CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName(), Tag;
  uint64_t Bits = 0;
  if ((Name != "nan" && Name != "nanf") || !isa<CallInst>(Call) ||
      !Call.getType()->isFloatingPointTy() || Call.arg_size() != 1 ||
      !getConstantStringInfo(Call.getArgOperand(0), Tag) ||
      (!Tag.empty() && Tag.getAsInteger(0, Bits)))
    return false;
  APInt Payload(64, Bits);
  Call.replaceAllUsesWith(ConstantFP::getQNaN(Call.getType(), false, &Payload));
  Call.eraseFromParent();
  return true;
}

} // namespace

bool inlineLibraryCalls(Function &Clone) {
  bool Folded = false;
  for (CallBase *Call : findExternalCalls(Clone))
    Folded |= foldNan(*Call);
  SmallVector<CallBase *> Calls = findExternalCalls(Clone);
  if (Calls.empty())
    return Folded;
  Module &User = *Clone.getParent();
  std::unique_ptr<Module> Library = openLibrary(User);

  SmallVector<CallBase *> Redirected;
  for (CallBase *Call : Calls) {
    std::string Name =
        ("__gfx_library_" + Call->getCalledFunction()->getName()).str();
    Function *Body = Library->getFunction(Name);
    if (!Body || Body->getFunctionType() != Call->getFunctionType())
      continue;
    Call->setCalledFunction(
        User.getOrInsertFunction(Name, Body->getFunctionType()));
    Redirected.push_back(Call);
  }
  if (Redirected.empty() ||
      Linker::linkModules(User, std::move(Library), Linker::LinkOnlyNeeded))
    return Folded;

  SetVector<Function *> Linked;
  for (CallBase *Call : Redirected) {
    Linked.insert(Call->getCalledFunction());
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
  for (Function *Body : Linked)
    Body->eraseFromParent();
  return true;
}

} // namespace gfx
