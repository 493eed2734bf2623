// The back end loses track of the type of a struct that control flow chooses,
// so each member is chosen on its own.
//
//   %r = phi {i32, i1} [%a, ...]   =>   %old = phi i32 [%a.0, ...]
//                                       %ok = phi i1 [%a.1, ...]
#include "jit/kernel/Optimize.h"
#include "jit/spirv/Legalize.h"

using namespace llvm;

namespace gfx::spirv {

/// The counterpart of \p Whole for one member, in front of it.
static Instruction *chooseMember(Instruction &Whole, unsigned Member) {
  Instruction *Part = Whole.clone();
  Part->mutateType(ExtractValueInst::getIndexedType(Whole.getType(), Member));
  Part->dropPoisonGeneratingAnnotations();
  Part->insertBefore(Whole.getIterator());
  auto *Phi = dyn_cast<PHINode>(Part);
  for (Use &Operand : Part->operands()) {
    if (Operand->getType() != Whole.getType())
      continue;
    BasicBlock *From = Phi ? Phi->getIncomingBlock(Operand) : nullptr;
    IRBuilder<> B(Phi ? From->getTerminator() : Part);
    // A phi that names a block twice needs the same value both times.
    Value *Earlier = Phi ? Phi->getIncomingValueForBlock(From) : Operand.get();
    Operand =
        Earlier != Operand ? Earlier : B.CreateExtractValue(Operand, Member);
  }
  return Part;
}

Error splitAggregates(Kernel &K) {
  SmallVector<Instruction *> Pending = collect(*K.Entry);
  while (!Pending.empty()) {
    Instruction *Whole = Pending.pop_back_val();
    Type *Ty = Whole->getType();
    if (!Ty->isAggregateType() || !isa<PHINode, SelectInst, FreezeInst>(Whole))
      continue;
    uint64_t Members = Ty->isStructTy() ? Ty->getStructNumElements()
                                        : Ty->getArrayNumElements();
    IRBuilder<> B(Whole->getParent(), *Whole->getInsertionPointAfterDef());
    Value *Joined = PoisonValue::get(Ty);
    for (unsigned Member = 0; Member < Members; ++Member) {
      Pending.push_back(chooseMember(*Whole, Member));
      Joined = B.CreateInsertValue(Joined, Pending.back(), Member);
    }
    replace(Whole, Joined);
  }
  return runPasses(K, "function(instsimplify)");
}

} // namespace gfx::spirv
