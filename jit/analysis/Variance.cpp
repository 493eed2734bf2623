// Spreads each index's bit from operands to users.
#include "jit/analysis/Variance.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace gfx {

constexpr StringLiteral PerThread = "gfx.per.thread";

void markPerThread(Instruction &I) {
  I.setMetadata(PerThread, MDNode::get(I.getContext(), {}));
}

Variance::Variance(Function &Body, unsigned Rank) {
  SmallVector<const Value *> Changed;
  auto Add = [&](const Value *V, unsigned More) {
    if (More & ~std::exchange(Dims[V], Dims.lookup(V) | More))
      Changed.push_back(V);
  };
  for (unsigned Dim = 0; Dim < Rank; ++Dim)
    Add(Body.getArg(Dim), 1 << Dim);
  for (Instruction &I : instructions(Body))
    if ((isa<AllocaInst>(I) || I.mayHaveSideEffects()) && !I.isTerminator() &&
        !I.hasMetadata(PerThread))
      Add(&I, (1 << Rank) - 1);

  while (!Changed.empty()) {
    const Value *V = Changed.pop_back_val();
    for (const User *U : V->users())
      Add(U, of(V));
  }
}

} // namespace gfx
