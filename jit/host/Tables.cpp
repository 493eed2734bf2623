// Gives each box its own table in place of a small array that atomics go to.
//
//   atomicrmw add (gep %counts, %x), 1   =>   table[x] += 1, and at the end
//                                             one atomic for each used entry
#include "jit/host/Host.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/AddBin.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gfx {

Value *openTable(Kernel &K, const Bins &Array, IRBuilder<> &B) {
  for (AtomicRMWInst *Atomic : collect<AtomicRMWInst>(*K.Body))
    if (getUnderlyingObject(Atomic->getPointerOperand(), 0) ==
        K.param(Array.Param))
      lowerAtomicRMWInst(Atomic);
  const Reduction &Kind = Array.Kind;
  AllocaInst *Table = emitLocal(B, ArrayType::get(Kind.Element, Kind.Count));
  Table->setAlignment(Align(64));
  emitTimes(B, Kind.Count, [&](Value *Bin) {
    B.CreateStore(Kind.identity(), B.CreateGEP(Kind.Element, Table, Bin));
  });
  return Table;
}

void flushTable(const Bins &Array, Value *Table, Value *Target,
                IRBuilder<> &B) {
  const Reduction &Kind = Array.Kind;
  emitTimes(B, Kind.Count, [&](Value *Bin) {
    Value *Total =
        B.CreateLoad(Kind.Element, B.CreateGEP(Kind.Element, Table, Bin));
    addBin(Array, Total, Target, Bin, B);
  });
}

} // namespace gfx
