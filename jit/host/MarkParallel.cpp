// Tells LLVM's vectoriser that iterations are independent.
//
//   store %x, ptr %p    =>   store %x, ptr %p, !llvm.access.group !0
//   br label %loop           br label %loop, !llvm.loop {parallel_accesses !0}
//
// It then looks for no dependence at all, not even within one iteration, and
// still moves strided accesses together. So a body gets no mark if that could
// carry one past a store to the same place.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Linear.h"
#include "jit/host/Host.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace gfx {
namespace {

/// A load or a store of memory that iterations cannot share.
struct OwnAccess {
  Instruction *I;
  SmallVector<const Value *> Objects;
  /// Only outside inner loops, where its terms have one value.
  std::optional<Access> Address;
  bool Repeats;
};

/// Locals, tables and accumulators are the same for every iteration of a box.
bool isIndependent(const Value *Object, const Kernel &K) {
  const auto *Param = dyn_cast<Argument>(Object);
  if (!Param)
    return isa<GlobalVariable>(Object);
  unsigned P = Param->getArgNo() - K.Rank;
  return !K.Reductions.contains(P) &&
         std::ranges::count(K.Map.Private, P, &Bins::Param) == 0;
}

/// In the order in which they run.
std::vector<OwnAccess> findOwnAccesses(const Kernel &K) {
  ControlFlow Flow(*K.Body);
  bool Reducible = isReducible(Flow);
  std::vector<OwnAccess> Found;
  for (BasicBlock *Block : ReversePostOrderTraversal(K.Body))
    for (Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
        continue;
      SmallVector<const Value *> Objects = objectsOf(I);
      bool Repeats = !Reducible || Flow.LI.getLoopFor(Block);
      if (all_of(Objects, [&](const Value *V) { return isIndependent(V, K); }))
        Found.push_back(
            {&I, Objects, Repeats ? std::nullopt : Access::of(I, K), Repeats});
    }
  return Found;
}

bool mayOverlap(const OwnAccess &A, const OwnAccess &B, const Kernel &K) {
  if (A.Address && B.Address && A.Address->Root == B.Address->Root &&
      A.Address->Offset.hasSameTerms(B.Address->Offset)) {
    int64_t Distance = B.Address->Offset.Constant - A.Address->Offset.Constant;
    return Distance < A.Address->Size && -Distance < B.Address->Size;
  }
  auto IsApart = [&](const Value *Object) {
    const auto *Param = dyn_cast<Argument>(Object);
    return !Param || K.Known.Disjoint.contains(Param->getArgNo() - K.Rank);
  };
  return any_of(A.Objects, [&](const Value *One) {
    return any_of(B.Objects, [&](const Value *Other) {
      return One == Other || !(IsApart(One) || IsApart(Other));
    });
  });
}

/// Strided loads move up to the first of their kind, and stores down to the
/// last.
bool mayBeReordered(ArrayRef<OwnAccess> Accesses, const Kernel &K) {
  auto Stays = [&](const OwnAccess &A) {
    return A.Address &&
           std::abs(A.Address->strideAlong(K, K.Map.Order.front())) ==
               A.Address->Size;
  };
  for (const OwnAccess &Store : Accesses) {
    if (!isa<StoreInst>(Store.I))
      continue;
    // In a loop, it also comes before its own next trip.
    if (Store.Repeats || any_of(ArrayRef(&Store + 1, Accesses.end()),
                                [&](const OwnAccess &Later) {
                                  return !(Stays(Store) && Stays(Later)) &&
                                         mayOverlap(Store, Later, K);
                                }))
      return true;
  }
  return false;
}

} // namespace

void markParallel(Kernel &K, Instruction &Latch) {
  std::vector<OwnAccess> Accesses = findOwnAccesses(K);
  if (mayBeReordered(Accesses, K))
    return;
  LLVMContext &Context = Latch.getContext();
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (const OwnAccess &A : Accesses)
    A.I->setMetadata(
        LLVMContext::MD_access_group,
        uniteAccessGroups(A.I->getMetadata(LLVMContext::MD_access_group),
                          Group));
  MDNode *Parallel = MDNode::get(
      Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
  MDNode *Loop = MDNode::getDistinct(Context, {nullptr, Parallel});
  Loop->replaceOperandWith(0, Loop);
  Latch.setMetadata(LLVMContext::MD_loop, Loop);
}

} // namespace gfx
