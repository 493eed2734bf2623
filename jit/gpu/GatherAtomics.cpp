// A GPU takes the floating-point atomics on one address in turn, and in group
// memory each is a loop that retries. Where a whole sub-group has arrived
// together, it adds up its addends first:
//
//   atomic *p += x   =>   if (all are here) x = the sum of all x
//                         if (not all are here, or this is the first)
//                           atomic *p += x
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"

using namespace llvm;

namespace gfx {

static bool hasCommonAddress(const AtomicRMWInst &Add) {
  return isa<Constant, Argument>(
      Add.getPointerOperand()->stripInBoundsConstantOffsets());
}

static void gather(AtomicRMWInst &Add, const GpuTarget &Gpu) {
  IRBuilder<> B(Add.getNextNode());
  Value *AllAreHere = Gpu.isSubGroupWhole(B);
  if (!AllAreHere)
    return;
  const unsigned Size = Gpu.subGroupSize();
  Value *Addend = Add.getValOperand();
  AllocaInst *Total = emitLocal(B, Add.getType());
  B.CreateStore(Addend, Total);
  emitIf(B, AllAreHere, [&] {
    for (unsigned Distance = Size / 2; Distance > 0; Distance /= 2)
      Addend = B.CreateFAdd(Addend, Gpu.exchange(B, Addend, Distance, Size));
    B.CreateStore(Addend, Total);
  });
  Value *IsFirst = B.CreateIsNull(B.CreateAnd(Gpu.threadId(B), Size - 1));
  emitIf(B, B.CreateOr(IsFirst, B.CreateNot(AllAreHere)), [&] {
    Add.setOperand(1, B.CreateLoad(Add.getType(), Total));
    Add.moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
  });
}

/// Whether a thread could learn from \p I that another has yet to add its part.
static bool showsOrder(const Instruction &I) {
  if (!I.isAtomic())
    return false;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return !Update || Update->getOrdering() != AtomicOrdering::Monotonic ||
         (!I.use_empty() && !I.getType()->isIntegerTy());
}

Error gatherAtomics(Kernel &K, const GpuTarget &Gpu) {
  if (any_of(instructions(*K.Entry), showsOrder))
    return Error::success();
  for (AtomicRMWInst *Add : collect<AtomicRMWInst>(*K.Entry))
    if (Add->getOperation() == AtomicRMWInst::FAdd && !Add->isVolatile() &&
        !Add->getType()->is16bitFPTy() && hasCommonAddress(*Add))
      gather(*Add, Gpu);
  return Error::success();
}

} // namespace gfx
