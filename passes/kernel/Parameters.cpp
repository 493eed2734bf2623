#include "passes/kernel/Parameters.h"
#include "passes/clone/Names.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/Hops.h"
#include "passes/kernel/Arithmetic.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

class InterfaceFinder {
  Function &F;
  const Invariants &Invariant;
  MapVector<Value *, Parameter> Parameters;
  /// The instructions that remain once the parameters replace their sources.
  SetVector<Instruction *> Live;
  uint32_t Needs = 0;

  bool isParameter(Value *V) const {
    if (!Invariant.contains(V) || isEmbedded(V))
      return false;
    if (V->getType()->isPointerTy())
      return !isa<GEPOperator, FreezeInst, ConstantData>(V);
    return isa<Argument>(V) || placeholderKind(V) != Placeholder::None;
  }

  static GfxParam describe(Value *Source) {
    if (placeholderKind(Source) == Placeholder::Accumulator)
      return {GFX_PARAM_REDUCTION, 0, uint8_t(constantOperand(Source, 1)),
              uint8_t(constantOperand(Source, 2)), constantOperand(Source, 3)};
    if (placeholderKind(Source) == Placeholder::Log)
      return {GFX_PARAM_LOG, 0, 0, 0, constantOperand(Source, 1)};
    if (placeholderKind(Source) == Placeholder::Required)
      return {GFX_PARAM_SCALAR, GFX_PARAM_REQUIRED, 0, 0, 0};
    bool IsPointer = Source->getType()->isPointerTy();
    return {uint8_t(IsPointer ? GFX_PARAM_POINTER : GFX_PARAM_SCALAR),
            uint8_t(isInContainer(Source) ? GFX_PARAM_CONTAINER : 0), 0, 0, 0};
  }

  void findParameters() {
    for (Instruction &I : instructions(F))
      if (!wouldInstructionBeTriviallyDead(&I) || isa<LoadInst>(I))
        Live.insert(&I);
    for (unsigned Index = 0; Index < Live.size(); ++Index) {
      auto *Call = dyn_cast<CallBase>(Live[Index]);
      for (Value *V : Call ? Call->args() : Live[Index]->operands())
        if (isParameter(V))
          Parameters.insert({V, {V, describe(V), {}}});
        else if (auto *I = dyn_cast<Instruction>(V))
          Live.insert(I);
    }
  }

  Parameter *find(Value *Source) {
    auto Found = Parameters.find(Source);
    return Found == Parameters.end() ? nullptr : &Found->second;
  }

  bool isFromLocalMemory(Value *Root) const {
    auto *Load = dyn_cast<LoadInst>(Root);
    return Load && all_of(findRoots(Load->getPointerOperand(), Invariant),
                          IsaPred<AllocaInst>);
  }

  /// Marks the pointers that are stored, which by now means into a local.
  /// Returns whether local memory may also receive a pointer from elsewhere.
  bool findEscapes() {
    bool Foreign = false;
    for (Instruction *I : Live) {
      if (auto *Copy = dyn_cast<MemTransferInst>(I))
        Foreign |= !all_of(findRoots(Copy->getSource(), Invariant), isLocal);
      if (!isa<StoreInst, InsertValueInst, InsertElementInst, AtomicRMWInst,
               AtomicCmpXchgInst>(I))
        continue;
      Value *Stored = I->getOperand(isa<StoreInst>(I)           ? 0
                                    : isa<AtomicCmpXchgInst>(I) ? 2
                                                                : 1);
      if (!Stored->getType()->isPointerTy()) {
        Foreign |= Stored->getType()->isIntegerTy(64);
        continue;
      }
      for (Value *Root : findRoots(Stored, Invariant)) {
        if (Parameter *P = find(Root)) {
          P->Escapes = true;
          if (!isa<StoreInst>(I))
            Needs |= GFX_NEEDS_HOST_ADDRESSES;
        } else {
          Foreign |= !isLocal(Root) && !isFromLocalMemory(Root);
        }
      }
    }
    return Foreign;
  }

  /// Whether \p I may show an address that was kept in local memory.
  bool revealsEscaped(Instruction &I) const {
    auto IsEscaped = [&](Value *V) {
      return V->getType()->isPointerTy() &&
             any_of(findRoots(V, Invariant),
                    [&](Value *Root) { return isFromLocalMemory(Root); });
    };
    auto IsLocal = [&](Value *V) {
      return all_of(findRoots(V, Invariant), isLocal);
    };
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      return IsLocal(Copy->getSource()) && !IsLocal(Copy->getDest());
    if (isa<StoreInst>(I))
      return IsEscaped(I.getOperand(0)) && !IsLocal(I.getOperand(1));
    return isa<PtrToIntInst, ICmpInst>(I) && any_of(I.operands(), IsEscaped);
  }

  static void addFlags(Parameter &P, const Access &A) {
    P.Description.Flags |=
        (A.Reads ? GFX_PARAM_READ : 0) | (A.Writes ? GFX_PARAM_WRITTEN : 0);
  }

  void assignAccesses() {
    bool Foreign = findEscapes();
    for (const Access &A : findAccesses(F, Invariant))
      for (Value *Root : A.Roots) {
        if (Parameter *P = find(Root)) {
          addFlags(*P, A);
          P->Accesses.push_back(A);
        } else if (isFromLocalMemory(Root) && !Foreign) {
          for (Parameter &Stored : make_second_range(Parameters))
            if (Stored.Escapes)
              addFlags(Stored, A);
        } else if (!isLocal(Root)) {
          Needs |= GFX_NEEDS_HOST_ADDRESSES;
        }
      }
    if (any_of(Parameters, [](auto &Entry) { return Entry.second.Escapes; }) &&
        any_of(Live, [&](Instruction *I) { return revealsEscaped(*I); }))
      Needs |= GFX_NEEDS_HOST_ADDRESSES;
  }

  /// Assumes the worst of calls into other files. Linking finds the truth.
  void allowForImports() {
    if (!callsImports(F))
      return;
    Needs |= GFX_NEEDS_HOST_ADDRESSES;
    for (Instruction &I : make_filter_range(instructions(F), isImportCall))
      for (Value *Passed : cast<CallBase>(I).args())
        for (Value *Root : findRoots(Passed, Invariant))
          if (Parameter *P = find(Root); P && Root->getType()->isPointerTy())
            P->Escapes = true;
    for (Parameter &P : make_second_range(Parameters))
      if (P.Escapes)
        P.Description.Flags |= GFX_PARAM_READ | GFX_PARAM_WRITTEN;
  }

  void boundHops() {
    if (!(Needs & GFX_NEEDS_HOST_ADDRESSES) || callsImports(F))
      return;
    SmallPtrSet<Value *, 8> Tables;
    Needs |= findHops(
        F, [&](Value *V) { return Invariant.contains(V) && !isEmbedded(V); },
        [&](Value *Root) {
          Parameter *P = find(Root);
          return P && P->Description.Kind != GFX_PARAM_POINTER;
        },
        Tables);
    for (auto &[Source, P] : Parameters)
      if ((Needs & GFX_NEEDS_HOPS) && P.Description.Kind == GFX_PARAM_POINTER &&
          !Tables.contains(Source))
        P.Description.Flags |= GFX_PARAM_LEAF;
  }

  bool markShape(Value *V) {
    Parameter *P = find(V);
    if (P && placeholderKind(V) != Placeholder::HostAddress)
      P->Description.Flags |= GFX_PARAM_SHAPE;
    return P;
  }

  void findArithmeticNeeds() {
    auto IsWide = [](Value *V) {
      return V->getType()->getPrimitiveSizeInBits() == 64;
    };
    for (Instruction *I : Live) {
      if (!isParameter(I) && computesWithDouble(*I))
        Needs |= GFX_NEEDS_FP64;
      if (I->isAtomic() && (IsWide(I) || any_of(I->operands(), IsWide)))
        Needs |= GFX_NEEDS_INT64_ATOMICS;
    }
    for (const Parameter &P : make_second_range(Parameters))
      if (P.Description.Type == GFX_TYPE_F64)
        Needs |= GFX_NEEDS_FP64;
    if ((Needs & GFX_NEEDS_HOST_ADDRESSES) &&
        none_of(Live, [&](Instruction *I) { return isAtomicOnData(*I); }))
      Needs |= GFX_NEEDS_NO_ATOMICS;
  }

  bool isAtomicOnData(Instruction &I) const {
    if (!I.isAtomic() || isa<FenceInst>(I))
      return false;
    Value *Address = I.getOperand(isa<StoreInst>(I) ? 1 : 0);
    return placeholderKind(getUnderlyingObject(Address)) != Placeholder::Log;
  }

  /// Prefers an instruction whose place in the source is known.
  Instruction *findFirst(bool (*Matches)(const Instruction &)) const {
    Instruction *Unplaced = nullptr;
    for (Instruction &I : instructions(F)) {
      if (!Live.contains(&I) || !Matches(I) || isParameter(&I))
        continue;
      if (Place::of(I).Line)
        return &I;
      Unplaced = &I;
    }
    return Unplaced;
  }

public:
  InterfaceFinder(Function &F, const Invariants &Invariant)
      : F(F), Invariant(Invariant) {}

  Interface run() {
    findParameters();
    assignAccesses();
    allowForImports();
    boundHops();
    findShapes(Live.getArrayRef(), [&](Value *V) { return markShape(V); });
    findArithmeticNeeds();
    return {to_vector<0>(make_second_range(Parameters)), Needs,
            findFirst(computesWithDouble), findFirst(isWideDivision)};
  }
};

} // namespace

Interface findInterface(Function &Clone, const Invariants &Invariant) {
  return InterfaceFinder(Clone, Invariant).run();
}

} // namespace gfx
