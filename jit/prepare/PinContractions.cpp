// Fuses each multiply-add for good, as a GPU would in the end. LLVM takes one
// apart if it finds both factors constant, which would let facts change bits.
#include "jit/analysis/InnerLoop.h"
#include "jit/prepare/Prepare.h"

using namespace llvm;

namespace gfx {

Error pinContractions(Kernel &K) {
  // An explicit fma would keep a sum in its order.
  const LoopInfo Loops{DominatorTree(*K.Body)};
  if (any_of(Loops.getLoopsInPreorder(), [](Loop *L) {
        return InnerLoop{L, nullptr, nullptr}.mayReorder();
      }))
    return Error::success();
  for (IntrinsicInst *Call : collect<IntrinsicInst>(*K.Body))
    if (Call->getIntrinsicID() == Intrinsic::fmuladd &&
        !Call->getFastMathFlags().any() &&
        !Call->getType()->getScalarType()->is16bitFPTy())
      replace(Call, IRBuilder<>(Call).CreateIntrinsic(
                        Call->getType(), Intrinsic::fma,
                        SmallVector<Value *>(Call->args())));
  return Error::success();
}

} // namespace gfx
