// Builds a GPU's entry point, which unpacks the arguments that abi.h describes.
//
//   gfx_kernel(i64 %count, ptr addrspace(1) %a, i64 %bits):
//     thread(%count, addrspacecast %a, float from %bits)
#include "jit/analysis/Dependence.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"

using namespace llvm;

namespace gfx {

Error buildGpuEntry(Kernel &K, const GpuTarget &Gpu) {
  IRBuilder<> B(K.M->getContext());
  SmallVector<Type *> Types(K.LaunchRank, B.getInt64Ty());
  for (unsigned P = 0; P < K.paramCount(); ++P) {
    bool IsPointer = K.param(P)->getType()->isPointerTy();
    if (IsPointer)
      Types.push_back(B.getPtrTy(GlobalSpace));
    if (!IsPointer || Gpu.passesOffsets())
      Types.push_back(B.getInt64Ty());
  }
  createEntry(K, B, Types);
  Gpu.markEntry(*K.Entry, K.Map);

  SmallVector<Value *> Counts, Params;
  Argument *Next = K.Entry->arg_begin();
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim)
    Counts.push_back(Dim < K.LaunchRank ? cast<Value>(Next++)
                                        : B.getInt64(*K.Known.count(Dim)));
  for (unsigned P = 0; P < K.paramCount(); ++P) {
    Type *Ty = K.param(P)->getType();
    // LLVM's passes drop the marks on single loads more readily than these. Its
    // back end for PTX crashes on an atomic load from such a parameter.
    if (!Gpu.passesOffsets() && K.Known.Disjoint.contains(P) &&
        K.param(P)->hasAttribute(Attribute::ReadOnly) &&
        none_of(collect<LoadInst>(*K.Body), [&](LoadInst *Load) {
          return !Load->isSimple() &&
                 is_contained(objectsOf(*Load), K.param(P));
        })) {
      Next->addAttr(Attribute::NoAlias);
      Next->addAttr(Attribute::ReadOnly);
    }
    Value *Arg = Next++;
    Arg->setName("p" + Twine(P));
    Arg = Ty->isPointerTy() ? B.CreateAddrSpaceCast(Arg, Ty)
                            : fromBits(B, Arg, Ty);
    Params.push_back(Ty->isPointerTy() && Gpu.passesOffsets()
                         ? B.CreatePtrAdd(Arg, Next++)
                         : Arg);
  }
  assumeAlignments(K, B, Params);
  emitIteration(K, B, Counts, Params);
  return Error::success();
}

} // namespace gfx
