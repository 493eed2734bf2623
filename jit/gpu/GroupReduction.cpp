// Threads combine by shuffles where the target has them. What remains goes to
// group memory, where fewer threads fold it at each step: 256, 16, 1.
#include "jit/gpu/GroupReduction.h"
#include "jit/kernel/Builder.h"

using namespace llvm;

namespace gfx {

/// The most slots that one thread folds between two barriers.
constexpr unsigned FanIn = 16;

GroupReduction::GroupReduction(IRBuilder<> &B, const GpuTarget &Gpu,
                               unsigned GroupSize)
    : B(B), Gpu(Gpu),
      Shuffled(GroupSize >= Gpu.subGroupSize() ? Gpu.subGroupSize() : 1),
      Slots(GroupSize / Shuffled), Thread(Gpu.threadId(B)),
      Memory(Gpu.groupMemory(*B.GetInsertBlock()->getModule(),
                             Slots * sizeof(uint64_t))) {}

Value *GroupReduction::slot(Value *Index) {
  return B.CreateInBoundsGEP(B.getInt64Ty(), Memory, Index);
}

/// Each of the first \p To threads folds its share of \p From slots.
void GroupReduction::foldSlots(const Reduction &R, unsigned From, unsigned To,
                               Value *Result) {
  emitIf(B, B.CreateICmpULT(Thread, B.getInt32(To)), [&] {
    Value *Total = B.CreateLoad(R.Element, slot(Thread));
    for (unsigned Next = To; Next < From; Next += To) {
      Value *Slot = slot(B.CreateAdd(Thread, B.getInt32(Next)));
      Total = R.combine(B, Total, B.CreateLoad(R.Element, Slot));
    }
    B.CreateStore(Total, Result);
  });
  Gpu.barrier(B);
}

void GroupReduction::fold(const Reduction &R, Value *Part, Value *Result) {
  for (unsigned Distance = Shuffled / 2; Distance > 0; Distance /= 2)
    Part = R.combine(B, Part, Gpu.exchange(B, Part, Distance, Shuffled));
  emitIf(B, B.CreateIsNull(B.CreateAnd(Thread, Shuffled - 1)), [&] {
    B.CreateStore(Part, slot(B.CreateLShr(Thread, Log2_32(Shuffled))));
  });
  Gpu.barrier(B);

  unsigned Left = Slots;
  for (; Left > FanIn; Left /= FanIn)
    foldSlots(R, Left, Left / FanIn, slot(Thread));
  foldSlots(R, Left, 1, Result);
}

void GroupReduction::emit(const Reduction &R, Value *Part, Value *Result) {
  if (R.Op != GFX_OP_RECORD)
    return fold(R, Part, Result);
  // A thread drops out at its first word that is not the least.
  AllocaInst *IsOut = emitLocal(B, B.getInt1Ty());
  IRBuilder<>(IsOut->getNextNode()).CreateStore(B.getFalse(), IsOut);
  Value *WasOut = B.CreateLoad(B.getInt1Ty(), IsOut);
  Value *First = slot(B.getInt32(0));
  fold(R, B.CreateSelect(WasOut, R.identity(), Part), First);
  Value *Least = B.CreateLoad(R.Element, First);
  B.CreateStore(B.CreateOr(WasOut, B.CreateICmpNE(Part, Least)), IsOut);
  emitIf(B, B.CreateIsNull(Thread), [&] { B.CreateStore(Least, Result); });
  Gpu.barrier(B);
}

} // namespace gfx
