// It is an ordinary kernel, so a plan spreads its inner loop over a group:
//
//   body(e, parts, variable, groups):
//     total = variable[e]
//     parallel for g below groups: total = total op parts[g][e]
//     variable[e] = total
#include "jit/link/Finish.h"

#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"

using namespace llvm;

namespace gfx {

static void emitFold(const Reduction &R, Function &Body, IRBuilder<> &B) {
  Value *Element = Body.getArg(0);
  Value *Variable = B.CreateInBoundsGEP(R.Element, Body.getArg(2), Element);
  AllocaInst *Total = emitLocal(B, R.Element);
  B.CreateStore(B.CreateLoad(R.Element, Variable), Total);
  Instruction *Latch = emitLoop(
      B, B.getInt64(0), B.CreateZExt(Body.getArg(3), B.getInt64Ty()),
      B.getInt64(1), [&](Value *Group) {
        Value *Part = B.CreateLoad(
            R.Element, B.CreateInBoundsGEP(ArrayType::get(R.Element, R.Count),
                                           Body.getArg(1), {Group, Element}));
        B.CreateStore(R.combine(B, B.CreateLoad(R.Element, Total), Part),
                      Total);
      });
  addLoopOption(*Latch, "gfx.loop.parallel");
  B.CreateStore(B.CreateLoad(R.Element, Total), Variable);
}

Expected<Kernel> makeFinisher(const Kernel &Source, unsigned Param,
                              const Facts &Known) {
  const auto Found = Source.Reductions.find(Param);
  if (Found == Source.Reductions.end() || Found->second.Count == 0 ||
      is_contained({GFX_OP_PRIVATE, GFX_OP_RECORD}, Found->second.Op))
    return refuse("--finish needs a reduction of a fixed length, with an "
                  "arithmetic operator");
  IRBuilder<> B(Source.M->getContext());
  Kernel New;
  startKernel(New, Source, B, /*Rank=*/1,
              {B.getPtrTy(), B.getPtrTy(), B.getInt32Ty()});
  New.Body->addParamAttr(1, Attribute::ReadOnly);
  emitFold(Found->second, *New.Body, B);
  if (Error Failure =
          runPasses(New, "function(sroa,instcombine<no-verify-fixpoint>)"))
    return Failure;
  return adoptKernel(std::move(New.M), Known);
}

} // namespace gfx
