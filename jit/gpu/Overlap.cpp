// Lets the last tile along a dimension slide back over the one before it, so
// that every tile is whole whatever the size.
//
//   |  0  |  1  |  2 ...|        |  0  |  1  |
//                           =>            |  2  |
//
// Iterations in the overlap run twice. If they store only what depends on
// read-only data, both store the same. Otherwise the second one must not:
//
//   c[i] += x;   =>   if (i >= owned) c[i] += x;
#include "jit/analysis/Dependence.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

static std::string nameOf(Landmark Which, unsigned Dim) {
  return (Twine(Which == Landmark::Corner ? "gfx.corner." : "gfx.owned.") +
          Twine(Dim))
      .str();
}

Value *emitLandmark(IRBuilder<> &B, Landmark Which, unsigned Dim) {
  CallInst *Call = emitCall(B, nameOf(Which, Dim), B.getInt32Ty(), {});
  Function *Callee = Call->getCalledFunction();
  Callee->setDoesNotAccessMemory();
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  return Call;
}

void resolveLandmark(Function &F, Landmark Which, unsigned Dim,
                     Value *Position) {
  if (Function *Callee = F.getParent()->getFunction(nameOf(Which, Dim)))
    for (CallInst *Call : collect<CallInst>(F))
      if (Call->getCalledFunction() == Callee)
        replace(Call, Position);
}

/// Loads whose result a second run of the iteration cannot rely on.
static SetVector<Value *> unstableLoads(const Kernel &K) {
  SetVector<Value *> Loads;
  for (LoadInst *Load : collect<LoadInst>(*K.Body))
    if (!Load->hasMetadata(LLVMContext::MD_invariant_load) &&
        !all_of(objectsOf(*Load), IsaPred<AllocaInst, GlobalVariable>))
      Loads.insert(Load);
  return Loads;
}

bool canOverlap(const Kernel &K) {
  if (!K.iterations() || !K.Known.Small)
    return false;
  for (Instruction &I : instructions(*K.Body)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    bool IsPlain =
        isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
    if (I.mayReadOrWriteMemory() && !IsPlain &&
        !(Call && Call->isAssumeLikeIntrinsic()))
      return false;
    // Each store must be known to go to a local, or known not to.
    if (isa<StoreInst>(I) && (objectsOf(I).size() != 1 ||
                              !isa<Argument, AllocaInst>(objectsOf(I).front())))
      return false;
  }

  // Unreliable values may only flow into stores that will be suppressed.
  SetVector<Value *> Unstable = unstableLoads(K);
  for (unsigned Next = 0; Next < Unstable.size(); ++Next)
    for (Use &U : Unstable[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<StoreInst>(I) && U.getOperandNo() == 0 &&
          !isa<AllocaInst>(objectsOf(*I).front()))
        continue;
      if (I->isTerminator() || I->isIntDivRem() || I->mayReadOrWriteMemory())
        return false;
      Unstable.insert(I);
    }
  return true;
}

/// Whether writing twice could leave, or let anyone see, a different value.
static bool needsOneOwner(const Kernel &K, ArrayRef<Instruction *> Writes) {
  ControlFlow Flow(*K.Body);
  SmallPtrSet<const Value *, 4> Seen;
  return !unstableLoads(K).empty() || any_of(Writes, [&](Instruction *Store) {
    if (!isa<StoreInst>(Store))
      return true;
    // A later store may overwrite an earlier one, and the two runs may race.
    auto *Param = dyn_cast<Argument>(objectsOf(*Store).front());
    return !Param || !K.Known.Disjoint.contains(Param->getArgNo() - K.Rank) ||
           !Seen.insert(Param).second || Flow.LI.getLoopFor(Store->getParent());
  });
}

Error guardOverlap(Kernel &K) {
  // Accumulators that have become bins are updated by atomics.
  SmallVector<Instruction *> Writes;
  for (Instruction &I : instructions(*K.Body))
    if (isa<AtomicRMWInst>(I) ||
        (isa<StoreInst>(I) && !all_of(objectsOf(I), IsaPred<AllocaInst>)))
      Writes.push_back(&I);
  if (!K.Map.Overlaps || !needsOneOwner(K, Writes))
    return Error::success();

  IRBuilder<> B(&*K.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Owns = nullptr;
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
    if (*K.Known.count(Dim) % K.Map.Dims[Dim].tile() == 0)
      continue;
    Value *Index = B.CreateTrunc(K.Body->getArg(Dim), B.getInt32Ty());
    Value *IsNew =
        B.CreateICmpUGE(Index, emitLandmark(B, Landmark::Owned, Dim));
    Owns = Owns ? B.CreateAnd(Owns, IsNew) : IsNew;
  }
  if (!Owns)
    return Error::success();
  for (Instruction *Write : Writes) {
    B.SetInsertPoint(Write->getNextNode());
    emitIf(B, Owns,
           [&] { Write->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint()); });
  }
  return Error::success();
}

} // namespace gfx
