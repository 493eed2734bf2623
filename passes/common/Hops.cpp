#include "passes/common/Hops.h"
#include "gfx/abi.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned Unknown = (GFX_NEEDS_HOPS >> GFX_NEEDS_HOPS_SHIFT) + 1;

/// Whether what \p Write stores may be an address, or a copy of part of one.
bool mayStoreAddress(Instruction &Write) {
  if (isa<MemIntrinsic>(Write))
    return isa<MemTransferInst>(Write);
  Value *Stored = Write.getOperand(isa<StoreInst>(Write)           ? 0
                                   : isa<AtomicCmpXchgInst>(Write) ? 2
                                                                   : 1);
  Type *T = Stored->getType();
  if (isa<ConstantData>(Stored) || T->isFPOrFPVectorTy())
    return false;
  if (T->isIntegerTy(8))
    return isa<LoadInst, PHINode, SelectInst>(Stored);
  return !T->isIntegerTy(16) && !T->isIntegerTy(32);
}

class HopCounter {
  IsInput Input;
  SmallPtrSetImpl<Value *> &Tables;
  /// Of each load that gives a pointer which the body follows.
  MapVector<LoadInst *, unsigned> Hops;

  unsigned countLoad(LoadInst &Load) {
    // A cycle meets this first value.
    if (auto [Known, IsNew] = Hops.insert({&Load, Unknown}); !IsNew)
      return Known->second;
    // A scan would miss it.
    unsigned Count = Load.getAlign() < sizeof(uint64_t) ? Unknown : 0;
    for (Value *Root : findRoots(Load.getPointerOperand(), Input)) {
      Count = std::max(Count, count(Root) + 1);
      Tables.insert(Root);
    }
    return Hops[&Load] = std::min(Count, Unknown);
  }

public:
  HopCounter(IsInput Input, SmallPtrSetImpl<Value *> &Tables)
      : Input(Input), Tables(Tables) {}

  unsigned count(Value *Root) {
    if (Input(Root))
      return 0;
    return isa<LoadInst>(Root) ? countLoad(*cast<LoadInst>(Root)) : Unknown;
  }

  /// Whether the language lets one of \p Writes change a followed pointer.
  bool mayBeChangedBy(ArrayRef<Instruction *> Writes, Function &Body) const {
    TargetLibraryInfoImpl Library(Triple(Body.getParent()->getTargetTriple()));
    TargetLibraryInfo TLI(Library);
    FunctionAnalysisManager Unused;
    TypeBasedAAResult ByType = TypeBasedAA().run(Body, Unused);
    AAResults Aliases(TLI);
    Aliases.addAAResult(ByType);
    for (Instruction *Write : Writes)
      for (LoadInst *Load : make_first_range(Hops))
        if (isModSet(Aliases.getModRefInfo(Write, MemoryLocation::get(Load))))
          return true;
    return false;
  }
};

} // namespace

uint32_t findHops(Function &Body, IsInput Input, IsInput IsApart,
                  SmallPtrSetImpl<Value *> &Tables) {
  HopCounter Counter(Input, Tables);
  unsigned Most = 0;
  SmallVector<Instruction *> Suspects;
  for (Instruction &I : instructions(Body))
    forEachAccess(I, [&](Value *Pointer, Value *, bool, bool Writes) {
      for (Value *Root : findRoots(Pointer, Input)) {
        if (isa<AllocaInst, GlobalVariable>(Root) && !Input(Root))
          continue;
        Most = std::max(Most, Counter.count(Root));
        if (Writes && !IsApart(Root) && mayStoreAddress(I))
          Suspects.push_back(&I);
      }
    });
  if (Most == Unknown || Counter.mayBeChangedBy(Suspects, Body))
    return 0;
  return Most << GFX_NEEDS_HOPS_SHIFT;
}

} // namespace gfx
