#include "passes/support/Imports.h"
#include "passes/common/Frontend.h"
#include "passes/common/MathFunctions.h"
#include "passes/support/Diagnostics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

/// Whether \p U is an entry of llvm.global.annotations that holds the mark.
bool isMarkEntry(const User *U) {
  StringRef Text;
  return isa<ConstantStruct>(U) && U->getNumOperands() > 1 &&
         U->getOperand(1)->getType()->isPointerTy() &&
         getConstantStringInfo(U->getOperand(1), Text) &&
         Text == TargetAnnotation;
}

bool hasMark(const GlobalObject &Object) {
  return any_of(Object.users(), isMarkEntry);
}

bool isListed(const Function &F) {
  const NamedMDNode *List = F.getParent()->getNamedMetadata(ImportsMetadata);
  return List && any_of(List->operands(), [&](const MDNode *Entry) {
           const auto *Name =
               Entry->getNumOperands()
                   ? dyn_cast_or_null<MDString>(Entry->getOperand(0))
                   : nullptr;
           return Name && Name->getString() == F.getName();
         });
}

Constant *describeSymbol(GlobalValue &Symbol) {
  Module &M = *Symbol.getParent();
  IRBuilder<> B(M.getContext());
  Type *T = Symbol.getValueType();
  uint64_t Size = T->isSized() ? M.getDataLayout().getTypeAllocSize(T) : 0;
  return ConstantStruct::getAnon(
      {B.CreateGlobalString(sourceName(Symbol), "gfx.text", 0, &M), &Symbol,
       B.getInt64(Size)});
}

} // namespace

SmallVector<GlobalObject *> findMarked(Module &M) {
  SmallVector<GlobalObject *> Marked;
  if (M.getNamedGlobal("llvm.global.annotations"))
    for (GlobalObject &Object : M.global_objects())
      if (hasMark(Object))
        Marked.push_back(&Object);
  return Marked;
}

bool isImportCall(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->isDeclaration() || Callee->isInterposable()) &&
         !Callee->isIntrinsic() && !Callee->isVarArg() &&
         !Callee->doesNotReturn() && !isMathCall(*Call) &&
         (hasMark(*Callee) || Callee->hasFnAttribute(ImportAttribute) ||
          isListed(*Callee));
}

bool callsImports(Function &F) { return any_of(instructions(F), isImportCall); }

void assumeImportsReturn(Function &F) {
  if (!callsImports(F))
    return;
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator());
        Invoke && isImportCall(*Invoke))
      changeToCall(Invoke);
  removeUnreachableBlocks(F);
}

SmallVector<GlobalValue *> findImports(Function &F) {
  SmallSetVector<GlobalValue *, 4> Imports;
  for (Instruction &I : instructions(F))
    if (isImportCall(I))
      Imports.insert(cast<CallBase>(I).getCalledFunction());
  return to_vector(Imports);
}

void numberImports(Module &Bitcode, ArrayRef<GlobalValue *> Imports) {
  for (auto [Index, Import] : enumerate(Imports))
    if (Function *Declared = Bitcode.getFunction(Import->getName())) {
      Declared->setName("gfx.import." + Twine(Index));
      Declared->setAttributes({});
    }
}

Constant *listSymbols(Module &M, ArrayRef<GlobalValue *> Symbols) {
  if (Symbols.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  SmallVector<Constant *> Entries;
  for (GlobalValue *Symbol : Symbols)
    Entries.push_back(describeSymbol(*Symbol));
  Type *Entry = Entries.front()->getType();
  Entries.push_back(Constant::getNullValue(Entry));
  auto *Table = ArrayType::get(Entry, Entries.size());
  // In read-only data, a program that is not position-independent would get the
  // address of a stub for a shared library's function.
  auto *List = new GlobalVariable(
      M, Table, /*isConstant=*/false, GlobalValue::PrivateLinkage,
      ConstantArray::get(Table, Entries), "gfx.symbols");
  List->setExternallyInitialized(true);
  return List;
}

} // namespace gfx
