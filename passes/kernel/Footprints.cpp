//===- Footprints.cpp - The bytes that a loop touches through a pointer ---===//

#include "passes/kernel/Footprints.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace gfx {
namespace {

/// The size of the variable that \p Pointer is the address of, or 0.
uint64_t variableSize(const Clone &C, Value *Pointer) {
  Pointer = C.outside(Pointer);
  auto *Arg = dyn_cast<Argument>(Pointer);
  if (!isa<AllocaInst, GlobalVariable>(Pointer) &&
      !(Arg && (Arg->hasByValAttr() || Arg->hasStructRetAttr())))
    return 0;
  bool CanBeNull, CanBeFreed;
  return Pointer->getPointerDereferenceableBytes(C.function().getDataLayout(),
                                                 CanBeNull, CanBeFreed);
}

} // namespace

ArgFields findFootprint(const Clone &C, const Parameter &P,
                        Evaluator &Evaluate) {
  IRBuilder<> B(C.function().getContext());
  if (P.Description.Kind == GFX_PARAM_REDUCTION)
    return {nullptr,
            {},
            {B.getInt64(0), Evaluate.get(cast<User>(P.Source)->getOperand(4))}};
  if (P.Description.Kind != GFX_PARAM_POINTER)
    return {};
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  bool AllFixed = !P.Escapes && !P.Accesses.empty();
  for (const Access &A : P.Accesses) {
    AllFixed = AllFixed && A.Fixed && A.Fixed->Base == P.Source;
    if (AllFixed) {
      Begin = std::min(Begin, A.Fixed->Offset);
      End = std::max(End, A.Fixed->Offset + A.Fixed->Size);
    }
  }
  int64_t Valid = variableSize(C, P.Source);
  if (!AllFixed && !Valid)
    return {};
  if (!AllFixed)
    Begin = 0, End = Valid;
  if (auto *Capture = dyn_cast<Argument>(P.Source); Capture && !Valid)
    Valid = Capture->getDereferenceableBytes();

  ArgFields Fields;
  Fields.Flags = B.getInt64(GFX_ARG_BOUNDED |
                            (Begin >= 0 && End <= Valid ? GFX_ARG_VALID : 0));
  ArgFields::Span All{B.getInt64(Begin), B.getInt64(End)};
  if (P.Description.Flags & GFX_PARAM_READ)
    Fields.Read = All;
  if (P.Description.Flags & GFX_PARAM_WRITTEN)
    Fields.Written = All;
  return Fields;
}

} // namespace gfx
