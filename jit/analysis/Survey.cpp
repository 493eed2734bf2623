// Finds the order of a body's dimensions, its main loop and its vectors.
#include "jit/analysis/Survey.h"
#include "jit/analysis/Traffic.h"
#include "llvm/Analysis/ValueTracking.h"

#include <cmath>

using namespace llvm;

namespace gfx {

Survey::Survey(Kernel &K)
    : K(K), Flow(*K.Body), Varies(*K.Body, K.Rank), Blocks(blocksOf(*K.Body)),
      Accesses(linearAccesses(*K.Body, K)) {
  SmallVector<double, GFX_MAX_RANK> Traffic;
  for (unsigned Dim : reverse(seq(K.Rank))) {
    double Bytes = trafficAlong(*K.Body->getArg(Dim), Blocks, Flow);
    bool Moves = Bytes > 0 && count(Dim) != 1;
    Order.push_back(Dim);
    Traffic.push_back(Moves ? Bytes : HUGE_VAL);
  }
  auto *Best = Order.begin() + (min_element(Traffic) - Traffic.begin());
  std::rotate(Order.begin(), Best, Best + 1);
  Fast = Order.front();
}

Plan Survey::startPlan(PlanKind Kind) const {
  Plan P;
  P.Kind = Kind;
  P.Order = Order;
  P.Dims.resize(K.Rank);
  return P;
}

bool Survey::loopsDiverge() const {
  return any_of(Blocks, [&](BasicBlock *Block) {
    Loop *L = Flow.LI.getLoopFor(Block);
    return L && L->isLoopExiting(Block) && Varies.of(Block->getTerminator());
  });
}

std::optional<InnerLoop> Survey::mainLoop() const {
  for (const InnerLoop &Loop : innerLoops(Flow))
    if (Loop.L->isOutermost() &&
        2 * workOf(Loop.L->getBlocks(), Flow) > workOf(Blocks, Flow))
      return Loop;
  return std::nullopt;
}

std::optional<unsigned> Survey::secondDimension() const {
  std::optional<InnerLoop> Loop = mainLoop();
  auto Shares = [&](unsigned Along, unsigned Across) {
    return any_of(collect<LoadInst>(*K.Body), [&](LoadInst *Load) {
      return Loop->L->contains(Load) && !Varies.variesAlong(Load, Along) &&
             Varies.variesAlong(Load, Across);
    });
  };
  if (Loop && K.iterations() && !loopsDiverge())
    for (unsigned Dim : drop_begin(Order))
      if (Shares(Fast, Dim) && Shares(Dim, Fast) && count(Dim) >= 16 &&
          count(Fast) >= 16)
        return Dim;
  return std::nullopt;
}

Spacing Survey::alignedRun(Value *Index, bool MayLead) const {
  SmallVector<const Access *> Moving;
  uint64_t Run = VectorBytes;
  for (const Access &A : Accesses)
    if (int64_t Stride = A.Offset.factorOf(Index)) {
      if (Stride < 0 || Stride > VectorBytes ||
          !has_single_bit(uint64_t(Stride)))
        return {};
      Run =
          std::min({Run, uint64_t(2 * VectorBytes / Stride),
                    std::max<uint64_t>(A.baseAlignment(K, Index) / Stride, 1)});
      Moving.insert(A.isStore() ? Moving.begin() : Moving.end(), &A);
    }
  if (Moving.empty())
    return {};
  int64_t Least = VectorBytes, Stride = Moving.front()->Offset.factorOf(Index);
  for (const Access *A : Moving)
    Least = std::min(Least, A->Offset.factorOf(Index));
  Run = std::min<uint64_t>(Run, VectorBytes / Least);
  unsigned Lead = uint64_t(Moving.front()->Offset.Constant) / Stride % Run;
  return Lead && !MayLead ? Spacing{} : Spacing{1, unsigned(Run), 1, Lead};
}

bool Survey::hasIrregularAccess() const {
  auto IsOwn = [&](Value *Object) {
    auto *Param = dyn_cast<Argument>(Object);
    return Param ? K.Reductions.contains(Param->getArgNo() - K.Rank)
                 : isa<AllocaInst>(Object);
  };
  return any_of(instructions(*K.Body), [&](Instruction &I) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || !Varies.variesAlong(Pointer, Fast) ||
        IsOwn(getUnderlyingObject(Pointer)))
      return false;
    std::optional<Access> A = Access::of(I, K);
    return !A || !A->strideAlong(K, Fast) || !Flow.alwaysRuns(I.getParent());
  });
}

bool Survey::isWindow(const InnerLoop &Loop) const {
  return any_of(Accesses, [&](const Access &A) {
    int64_t Stride = A.Offset.factorOf(Loop.Index);
    return !A.isStore() && Stride != 0 &&
           std::abs(Stride) == std::abs(A.strideAlong(K, Fast));
  });
}

bool Survey::storesRecords() const {
  return any_of(Accesses, [&](const Access &A) {
    return A.isStore() && std::abs(A.strideAlong(K, Fast)) > VectorBytes;
  });
}

} // namespace gfx
