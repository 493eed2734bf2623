#include "passes/link/Unmarked.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Teamwork.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace gfx {

/// In unoptimised instructions. It also stands for what no GPU can run.
constexpr uint64_t TooLarge = 20'000;

/// Whether the declaration \p F launches, allocates, or does I/O or threads.
static bool needsHost(const Function &F) {
  constexpr StringLiteral Prefixes[] = {
      "gfx.",     "_GFX_", "__gfx_omp", "__kmpc_",       "omp_",
      "pthread_", "MPI_",  "__cxa_",    "_Zn",           "_Zd",
      "_ZSt",     "_ZNS",  "_ZNKS",     marker::Transfer};
  return F.isVarArg() ||
         any_of(Prefixes,
                [&](StringRef P) { return F.getName().starts_with(P); }) ||
         is_contained({"malloc", "calloc", "realloc", "free", "aligned_alloc",
                       "posix_memalign"},
                      F.getName());
}

UnmarkedDefinitions::UnmarkedDefinitions(Module &M) {
  TargetLibraryInfoImpl Library{Triple(M.getTargetTriple())};
  for (Function &F : M)
    if (LibFunc Known; F.isDeclaration() && !F.isIntrinsic() && !needsHost(F) &&
                       !F.getName().starts_with("__") &&
                       !Library.getLibFunc(F.getName(), Known)) {
      F.addFnAttr(ImportAttribute);
      Imports.push_back(&F);
    }
}

UnmarkedDefinitions::~UnmarkedDefinitions() {
  for (Function *F : Imports)
    F->removeFnAttr(ImportAttribute);
}

uint64_t UnmarkedDefinitions::sizeWithCallees(Function &F) {
  if (F.isDeclaration())
    return needsHost(F) ? TooLarge : 0;
  // Recursion meets this first value.
  if (auto [Known, IsNew] = Sizes.try_emplace(&F, TooLarge); !IsNew)
    return Known->second;
  uint64_t Size = 0;
  // Handlers, and the checks of a library's functions, may yet prove dead.
  SmallSetVector<BasicBlock *, 16> Blocks;
  Blocks.insert(&F.getEntryBlock());
  for (unsigned Index = 0; Index < Blocks.size(); ++Index) {
    for (Instruction &I : *Blocks[Index]) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      Size += Callee && !Call->doesNotReturn() ? sizeWithCallees(*Callee) : 0;
      if (++Size >= TooLarge || (Call && !Callee))
        return TooLarge;
    }
    for (BasicBlock *Next : successors(Blocks[Index]))
      if (!Next->isEHPad())
        Blocks.insert(Next);
  }
  return Sizes[&F] = Size;
}

bool UnmarkedDefinitions::mayServeKernels(GlobalObject &Object) {
  // Only an array can be declared without its size.
  if (isa<GlobalVariable>(Object))
    return Object.getValueType()->isArrayTy() &&
           !Object.hasAppendingLinkage() &&
           !Object.getName().starts_with("_ZT");
  auto *F = dyn_cast<Function>(&Object);
  return F && F->getName() != "main" && !F->isVarArg() && !F->doesNotReturn() &&
         !F->hasFnAttribute(TeamworkAttribute) &&
         sizeWithCallees(*F) < TooLarge;
}

} // namespace gfx
