#include "passes/launch/Heap.h"
#include "passes/common/Frontend.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gfx {
namespace {

/// Before every constructor that a program can write.
constexpr int StartPriority = 100;

/// A name, then a letter for the result and for each parameter: a pointer, a
/// size, an int or void.
constexpr std::pair<StringLiteral, StringLiteral> Allocator[] = {
    {"malloc", "ps"},         {"calloc", "pss"},
    {"realloc", "pps"},       {"memalign", "pss"},
    {"aligned_alloc", "pss"}, {"posix_memalign", "ipss"},
    {"free", "vp"},           {"malloc_usable_size", "sp"}};

FunctionType *typeOf(IRBuilderBase &B, const Twine &Letters) {
  SmallVector<Type *> Types;
  for (char Letter : Letters.str())
    Types.push_back(Letter == 'p'   ? B.getPtrTy()
                    : Letter == 'v' ? B.getVoidTy()
                                    : B.getIntNTy(Letter == 's' ? 64 : 32));
  return FunctionType::get(Types.front(), ArrayRef(Types).drop_front(), false);
}

/// Takes the place of any declaration, and leaves \p B in the empty body.
Function &startDefinition(IRBuilderBase &B, Module &M, StringRef Name,
                          StringRef Letters) {
  Function &F =
      *Function::Create(typeOf(B, Letters), Function::WeakAnyLinkage, Name, M);
  if (GlobalValue *Declared = M.getNamedValue(Name); Declared != &F) {
    Declared->replaceAllUsesWith(&F);
    F.takeName(Declared);
    Declared->eraseFromParent();
  }
  F.setComdat(M.getOrInsertComdat(Name));
  F.setUWTableKind(UWTableKind::Default);
  F.addFnAttr(Attribute::NoInline);
  F.setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", &F));
  return F;
}

void defineStub(Module &M, StringRef Name, StringRef Letters) {
  IRBuilder<> B(M.getContext());
  Function &F = startDefinition(B, M, Name, Letters);
  SmallVector<Value *> Arguments(make_pointer_range(F.args()));
  Arguments.push_back(
      B.CreateIntrinsic(B.getPtrTy(), Intrinsic::returnaddress, B.getInt32(0)));
  CallInst *Call =
      B.CreateCall(M.getOrInsertFunction(("__gfx_heap_" + Name).str(),
                                         typeOf(B, Letters + "p")),
                   Arguments);
  Call->setTailCall();
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

/// dlsym(RTLD_NEXT, name), which goes by the object that calls it.
void defineSearch(Module &M) {
  IRBuilder<> B(M.getContext());
  Function &F = startDefinition(B, M, "__gfx_heap_next", "pp");
  CallInst *Call = B.CreateCall(
      M.getOrInsertFunction("dlsym", typeOf(B, "ppp")),
      {B.CreateIntToPtr(B.getInt64(-1), B.getPtrTy()), F.getArg(0)});
  Call->setTailCallKind(CallInst::TCK_NoTail);
  B.CreateRet(Call);
  appendToUsed(M, &F);
}

bool hasOwnAllocator(const Module &M) {
  auto IsDefined = [&](const auto &Entry) {
    const GlobalValue *Known = M.getNamedValue(Entry.first);
    return Known && !Known->isDeclaration();
  };
  return any_of(Allocator, IsDefined) || any_of(M, [](const Function &F) {
           return F.hasFnAttribute(Attribute::SanitizeAddress) ||
                  F.hasFnAttribute(Attribute::SanitizeThread);
         });
}

} // namespace

bool defineAllocator(Module &M) {
  NamedMDNode *Wanted = M.getNamedMetadata(HeapMetadata);
  if (!Wanted)
    return false;
  Wanted->eraseFromParent();
  if (!hasOwnAllocator(M)) {
    for (auto [Name, Letters] : Allocator)
      defineStub(M, Name, Letters);
    defineSearch(M);
  }
  IRBuilder<> B(M.getContext());
  Function *Start = Function::Create(typeOf(B, "v"), Function::InternalLinkage,
                                     "gfx.start_heap", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", Start));
  B.CreateCall(M.getOrInsertFunction("__gfx_heap_start", typeOf(B, "vp")),
               Start);
  B.CreateRetVoid();
  appendToGlobalCtors(M, Start, StartPriority);
  return true;
}

} // namespace gfx
