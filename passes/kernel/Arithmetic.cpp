#include "passes/kernel/Arithmetic.h"
#include "passes/support/Diagnostics.h"
#include "passes/tools/Architectures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gfx {
namespace {

bool holdsDouble(Type *Ty) {
  return Ty->isDoubleTy() || any_of(Ty->subtypes(), holdsDouble);
}

/// Names the GPUs that satisfy \p IsSlow. Generic code is for any graphics.
std::string listSlow(LLVMContext &Context,
                     function_ref<bool(const Architecture &)> IsSlow) {
  ArrayRef<Architecture> Named = namedArchitectures(Context);
  if (Named.empty())
    return "most graphics processors";
  SmallVector<StringRef> Names;
  for (const Architecture &Each : make_filter_range(Named, IsSlow))
    Names.push_back(Each.Name);
  return join(Names, ", ");
}

void remark(const Instruction &Loop, const Instruction &Cause, StringRef What,
            StringRef Gpus, StringRef Advice) {
  if (Gpus.empty())
    return;
  const DebugLoc &Where =
      Place::of(Cause).Line ? Cause.getDebugLoc() : Loop.getDebugLoc();
  OptimizationRemarkEmitter(Loop.getFunction())
      .emit(OptimizationRemark(RemarkName, "SlowArithmetic", Where,
                               Loop.getParent())
            << What << " is slow on " << Gpus << "; " << Advice);
}

} // namespace

bool computesWithDouble(const Instruction &I) {
  bool OnlyMoves =
      isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst>(I);
  auto Counts = [&](const Value *V) {
    return holdsDouble(V->getType()) &&
           !(OnlyMoves && V->getType()->isDoubleTy());
  };
  return Counts(&I) || any_of(I.operand_values(), Counts);
}

bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->getScalarSizeInBits() >= 64 &&
         !isa<Constant>(I.getOperand(1));
}

void moveDoublesAsIntegers(Function &Body) {
  IRBuilder<> B(&*Body.getEntryBlock().getFirstInsertionPt());
  SmallVector<Instruction *> All(make_pointer_range(instructions(Body)));
  for (Instruction *I : All) {
    if (!I->getType()->isDoubleTy())
      continue;
    if (isa<FPMathOperator>(I))
      I->copyFastMathFlags(FastMathFlags());
    I->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
    I->mutateType(B.getInt64Ty());
  }
  // What remains is constants and parameters. The cast of a parameter cancels
  // the one that makes it from the bits that a launch passes.
  DenseMap<Value *, Value *> Bits;
  for (Instruction *I : All)
    for (Use &Operand : I->operands()) {
      if (!Operand->getType()->isDoubleTy())
        continue;
      Value *&Cast = Bits[Operand];
      if (!Cast)
        Cast = B.CreateBitCast(Operand, B.getInt64Ty());
      Operand.set(Cast);
    }
}

void remarkOnSlowArithmetic(const Instruction &Loop, const Instruction *Double,
                            const Instruction *Division) {
  auto SlowAtDouble = [](const Architecture &A) {
    return A.Fp64 == Doubles::Slow;
  };
  auto SlowAtDivision = [](const Architecture &A) {
    return A.Fp64 != Doubles::Fast;
  };
  LLVMContext &Context = Loop.getContext();
  if (Double)
    remark(Loop, *Double, "'double'", listSlow(Context, SlowAtDouble),
           "use 'float' if it is precise enough");
  if (Division)
    remark(Loop, *Division, "64-bit division",
           listSlow(Context, SlowAtDivision),
           "use 32-bit integers if the values fit");
}

} // namespace gfx
