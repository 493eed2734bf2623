// Differentiates each address with respect to an index. Indices are arguments
// rather than loops at this point, and pass through casts that would stop
// scalar evolution.
#include "jit/analysis/Traffic.h"
#include "jit/analysis/Linear.h"
#include "jit/analysis/Variance.h"
#include "passes/common/Compat.h"
#include "passes/common/Costs.h"
#include "passes/common/MathFunctions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

/// Stands for a stride that is not known.
constexpr double Far = 1e9;
constexpr unsigned MaxDepth = 64;

double Strides::of(const Value *V, unsigned Depth) {
  // The entry of 0 is what a cycle through a phi finds.
  auto [Entry, New] = Known.try_emplace(V, 0);
  const auto *I = dyn_cast<Instruction>(V);
  if (!New || !I)
    return Entry->second;
  double Stride = Depth < MaxDepth ? compute(*I, Depth + 1) : Far;
  return Known[V] = std::min(Stride, Far);
}

double Strides::compute(const Instruction &I, unsigned Depth) {
  const Value *X = nullptr;
  const APInt *C = nullptr;
  if (match(&I, m_c_Mul(m_Value(X), m_APInt(C))))
    return of(X, Depth) * C->abs().roundToDouble();
  if (match(&I, m_Shl(m_Value(X), m_APInt(C))))
    return std::ldexp(of(X, Depth), C->getLimitedValue(63));
  if (const auto *Address = dyn_cast<GEPOperator>(&I))
    return ofAddress(*Address, I.getDataLayout(), Depth);

  double Largest = 0;
  for (const Value *Operand : I.operand_values())
    Largest = std::max(Largest, of(Operand, Depth));
  bool Scatters = isa<LoadInst>(I) || I.getOpcode() == Instruction::Mul ||
                  I.getOpcode() == Instruction::Shl;
  return Scatters && Largest > 0 ? Far : Largest;
}

double Strides::ofAddress(const GEPOperator &Address, const DataLayout &Layout,
                          unsigned Depth) {
  compat::OffsetTerms Terms;
  APInt Fixed(64, 0);
  if (!Address.collectOffset(Layout, 64, Terms, Fixed))
    return Far;
  double Stride = of(Address.getPointerOperand(), Depth);
  for (const auto &[Term, Scale] : Terms)
    Stride += of(Term, Depth) * Scale.abs().roundToDouble();
  return Stride;
}

double trafficAlong(const Value &Index, ArrayRef<BasicBlock *> Blocks,
                    const ControlFlow &Flow) {
  Strides Stride(Index);
  double Traffic = 0;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      const Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || isa<AllocaInst>(getUnderlyingObject(Address)))
        continue;
      // A scattered store both fetches its line and writes it back.
      double Weight = (isa<StoreInst>(I) ? 2 : 1) * frequencyOf(Block, Flow);
      Traffic += Weight * std::min<double>(Stride.of(Address), CacheLineBytes);
    }
  return Traffic;
}

double loadsSavedAlong(const Kernel &K, unsigned Dim, unsigned Run,
                       const ControlFlow &Flow) {
  Variance Varies(*K.Body, K.Rank);
  struct Family {
    Access First;
    std::set<int64_t> Constants;
  };
  std::vector<Family> Families;
  double Separate = 0, Jammed = 0;
  for (LoadInst *Load : collect<LoadInst>(*K.Body)) {
    double Times = frequencyOf(Load->getParent(), Flow);
    if (Varies.of(Load) == 0 && Times == 1)
      continue;
    Separate += Times * Run;
    std::optional<Access> A = Access::of(*Load, K);
    if (!A || !A->strideAlong(K, Dim) || !Flow.alwaysRuns(Load->getParent())) {
      Jammed += Times * (Varies.variesAlong(Load, Dim) ? Run : 1);
      continue;
    }
    auto Related = find_if(Families, [&](const Family &Known) {
      return Known.First.Root == A->Root &&
             Known.First.Offset.hasSameTerms(A->Offset);
    });
    Family &Own = Related == Families.end()
                      ? Families.emplace_back(Family{*A, {}})
                      : *Related;
    for (unsigned Step = 0; Step < Run; ++Step)
      Jammed += Times *
                Own.Constants
                    .insert(A->Offset.Constant + Step * A->strideAlong(K, Dim))
                    .second;
  }
  return Separate == 0 ? 0 : 1 - Jammed / Separate;
}

static double sizeOf(const BasicBlock &Block) {
  double Size = 0;
  for (const Instruction &I : Block) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const MathFunction *Math = Callee ? findMathFunction(*Callee) : nullptr;
    Size += Math && !Math->Instruction
                ? MathCallCost
                : !isa<GetElementPtrInst, CastInst, PHINode>(I);
  }
  return Size;
}

double sizeOf(ArrayRef<BasicBlock *> Blocks) {
  double Size = 0;
  for (const BasicBlock *Block : Blocks)
    Size += sizeOf(*Block);
  return Size;
}

double workOf(ArrayRef<BasicBlock *> Blocks, const ControlFlow &Flow) {
  double Work = 0;
  for (const BasicBlock *Block : Blocks)
    Work += sizeOf(*Block) * frequencyOf(Block, Flow);
  return Work;
}

} // namespace gfx
