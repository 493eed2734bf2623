#include "passes/clone/Tables.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Placeholders.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace gfx {
namespace {

/// Each entry costs a comparison.
constexpr unsigned MaxResolvedEntries = 256;

/// The addresses in a table, each after its offset.
using Entries = SmallVector<std::pair<uint64_t, Constant *>>;

void listEntries(Constant *C, uint64_t Start, const DataLayout &Layout,
                 Entries &Found) {
  if (C->getType()->isPointerTy() && !isa<ConstantData>(C))
    Found.emplace_back(Start, C);
  if (!isa<ConstantAggregate>(C))
    return;
  auto *Struct = dyn_cast<StructType>(C->getType());
  for (auto [Index, Member] : enumerate(C->operands())) {
    uint64_t Offset =
        Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
               : Index * Layout.getTypeAllocSize(Member->getType());
    listEntries(cast<Constant>(Member), Start + Offset, Layout, Found);
  }
}

/// The entries of the constant table that \p V is read from, if it is.
Entries findEntries(const Value *V) {
  if (!isa<LoadInst>(V) && placeholderKind(V) != Placeholder::Peek)
    return {};
  auto *Table = dyn_cast<GlobalVariable>(
      getUnderlyingObject(cast<User>(V)->getOperand(0), /*MaxLookup=*/0));
  Entries Found;
  if (Table && Table->isConstant() && Table->hasDefinitiveInitializer())
    listEntries(Table->getInitializer(), 0, Table->getDataLayout(), Found);
  return Found;
}

void resolve(LoadInst &Load) {
  Entries Known = findEntries(&Load);
  if (Known.empty() || Known.size() > MaxResolvedEntries)
    return;
  SmallVector<GEPOperator *> Steps;
  Value *Base = Load.getPointerOperand();
  while (auto *Step = dyn_cast<GEPOperator>(Base)) {
    Steps.push_back(Step);
    Base = Step->getPointerOperand();
  }
  if (!isa<GlobalVariable>(Base))
    return;

  IRBuilder<> B(&Load);
  Value *At = B.getInt64(0);
  for (GEPOperator *Step : Steps)
    At = B.CreateAdd(emitGEPOffset(&B, Load.getDataLayout(), Step), At);
  Value *Chosen = Constant::getNullValue(Load.getType());
  for (auto [Offset, Address] : Known)
    Chosen =
        B.CreateSelect(B.CreateICmpEQ(At, B.getInt64(Offset)), Address, Chosen);
  Load.replaceAllUsesWith(Chosen);
  Load.eraseFromParent();
}

bool isConstantObject(const Value *Object) {
  auto *Global = dyn_cast<GlobalVariable>(Object);
  return Global ? Global->isConstant()
                : isa<ConstantPointerNull, UndefValue>(Object);
}

} // namespace

void resolveTableEntries(Function &Clone) {
  SetVector<LoadInst *> Followed;
  for (const Access &A : findAccesses(Clone, Invariants(Clone)))
    for (Value *Root : A.Roots)
      if (auto *Load = dyn_cast<LoadInst>(Root))
        Followed.insert(Load);
  for (LoadInst *Load : Followed)
    resolve(*Load);
}

bool pointsToConstant(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [](const Value *Object) {
    Entries Known = findEntries(Object);
    if (Known.empty())
      return isConstantObject(Object);
    return all_of(make_second_range(Known), [](const Constant *Address) {
      return isConstantObject(getUnderlyingObject(Address));
    });
  });
}

} // namespace gfx
