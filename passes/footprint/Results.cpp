#include "passes/footprint/Results.h"
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/MathFunctions.h"
#include "passes/common/Team.h"
#include "passes/kernel/Image.h"
#include "passes/loops/Marks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr GfxField Incomparable = {0, GFX_TYPE_OTHER, 1, 0, 1};

/// Whether every device gives the same bits for this call.
bool isExact(const CallBase &Call) {
  if (placeholderKind(&Call) != Placeholder::None)
    return true;
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.consume_front("llvm."))
    Name = Name.split('.').first;
  else if (Call.getType()->isFloatTy())
    Name.consume_back("f");
  return is_contained({"sqrt", "fabs", "fma", "copysign", "floor", "ceil",
                       "trunc", "round", "roundeven", "rint", "nearbyint",
                       "fmin", "fmax", "minnum", "maxnum"},
                      Name);
}

bool mayRound(const Instruction &I, bool HasMarkedLoop) {
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any())
    return true;
  if (auto *Call = dyn_cast<CallBase>(&I))
    return (isMathCall(*Call) || I.getType()->isFPOrFPVectorTy() ||
            I.getType()->isStructTy()) &&
           any_of(Call->args(),
                  [](Value *V) { return V->getType()->isFPOrFPVectorTy(); }) &&
           !isExact(*Call);
  // A marked inner loop may add up its terms in any order.
  return HasMarkedLoop && isa<BinaryOperator>(I) &&
         I.getType()->isFPOrFPVectorTy();
}

bool isExtreme(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::minnum, Intrinsic::maxnum},
                              Call->getIntrinsicID());
}

bool isExtremeReduction(const Parameter &P) {
  return P.Description.Kind == GFX_PARAM_REDUCTION &&
         is_contained<uint32_t>({GFX_OP_FMIN, GFX_OP_FMAX}, P.Description.Op);
}

/// gfx-jit fuses each multiply-add outside marked loops. But LLVM may fold a
/// math call, or add up in another order, for some facts and not for others.
bool isSteady(Function &F, ArrayRef<Parameter> Parameters, bool HasMarkedLoop) {
  auto MayVary = [&](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
      return HasMarkedLoop || I.getFastMathFlags().any() ||
             I.getType()->getScalarType()->is16bitFPTy();
    if (isExtreme(I))
      return I.hasNoNaNs() || I.hasNoInfs();
    return mayRound(I, HasMarkedLoop);
  };
  return none_of(instructions(F), MayVary) &&
         none_of(Parameters, [](const Parameter &P) {
           const GfxParam &Is = P.Description;
           return Is.Kind == GFX_PARAM_REDUCTION && Is.Op != GFX_OP_PRIVATE &&
                  !isExtremeReduction(P) &&
                  (Is.Type < GFX_TYPE_I8 || Is.Type > GFX_TYPE_U64 ||
                   Is.Op == GFX_OP_LAST || Is.Op == GFX_OP_RECORD);
         });
}

bool isStraight(Function &F, ArrayRef<Parameter> Parameters) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.empty() &&
         none_of(instructions(F),
                 [](const Instruction &I) {
                   return I.isAtomic() || I.isVolatile() ||
                          teamCallOf(&I) != TeamCall::None;
                 }) &&
         none_of(Parameters, [](const Parameter &P) {
           return P.Description.Kind > GFX_PARAM_POINTER;
         });
}

uint32_t findFlags(Function &F, ArrayRef<Parameter> Parameters) {
  bool HasMarkedLoop = any_of(F, [](BasicBlock &Block) {
    MDNode *Id = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return isMarked(Id) || hasMark(Id, mark::Simd);
  });
  uint32_t Flags =
      (isSteady(F, Parameters, HasMarkedLoop) ? GFX_RESULTS_STEADY : 0) |
      (isStraight(F, Parameters) ? GFX_RESULTS_STRAIGHT : 0);
  if (any_of(instructions(F), isExtreme) ||
      any_of(Parameters, isExtremeReduction))
    Flags |= GFX_RESULTS_EXTREMES;
  for (Instruction &I : instructions(F))
    if (mayRound(I, HasMarkedLoop))
      Flags |= GFX_RESULTS_ROUNDED;
  for (const Parameter &P : Parameters) {
    if (P.Description.Kind == GFX_PARAM_LOG)
      continue;
    for (const Access &A : P.Accesses) {
      if (A.I->isVolatile())
        Flags |= GFX_RESULTS_VOLATILE;
      if (A.I->isAtomic() && !A.I->use_empty())
        Flags |= GFX_RESULTS_UNORDERED;
    }
  }
  return Flags;
}

/// Whether the atomic operations on \p P leave the same values in any order.
bool atomicsCommute(const Parameter &P) {
  std::optional<AtomicRMWInst::BinOp> Only;
  for (const Access &A : P.Accesses) {
    if (!A.I->isAtomic())
      continue;
    auto *Update = dyn_cast<AtomicRMWInst>(A.I);
    if (!Update)
      return false;
    AtomicRMWInst::BinOp Op = Update->getOperation();
    if (Op == AtomicRMWInst::Sub)
      Op = AtomicRMWInst::Add;
    if (Op != Only.value_or(Op) ||
        !is_contained({AtomicRMWInst::Add, AtomicRMWInst::And,
                       AtomicRMWInst::Or, AtomicRMWInst::Xor,
                       AtomicRMWInst::Min, AtomicRMWInst::Max,
                       AtomicRMWInst::UMin, AtomicRMWInst::UMax},
                      Op))
      return false;
    Only = Op;
  }
  return true;
}

Type *elementOf(Type *T) {
  while (T->isArrayTy() || T->isVectorTy())
    T = T->getContainedType(0);
  return T;
}

/// IR has no signs, so these are the likelier ones.
GfxType typeOf(Type *T) {
  if (T->isFloatTy() || T->isDoubleTy())
    return T->isFloatTy() ? GFX_TYPE_F32 : GFX_TYPE_F64;
  if (T->isIntegerTy(16) || T->isIntegerTy(32))
    return T->isIntegerTy(16) ? GFX_TYPE_I16 : GFX_TYPE_I32;
  return T->isIntegerTy(64) ? GFX_TYPE_I64 : GFX_TYPE_U8;
}

class FieldFinder {
  static constexpr unsigned MaxFields = 256;

  const DataLayout &Layout;
  SmallVector<GfxField> Fields;

  void add(GfxType Type, uint32_t Stride, uint64_t Offset, uint32_t Size) {
    GfxField New{0, Type, Stride, uint32_t(Offset % Stride), Size};
    if (Size != 0 && none_of(Fields, [&](const GfxField &Old) {
          return std::memcmp(&Old, &New, sizeof New) == 0;
        }))
      Fields.push_back(New);
  }

  /// With \p Whole, the store may carry bytes that the program never set.
  void addMembers(Type *T, uint32_t Stride, uint64_t Offset, bool Whole) {
    uint32_t Size = Layout.getTypeAllocSize(T);
    auto *Struct = dyn_cast<StructType>(elementOf(T));
    auto Skip = [&](uint64_t Begin, uint64_t End) {
      if (Whole)
        add(GFX_TYPE_OTHER, Stride, Offset + Begin, End - Begin);
    };
    // Clang spells some padding as an array of bytes.
    if (!Struct && !(Whole && T->isArrayTy() && elementOf(T)->isIntegerTy(8)))
      return add(typeOf(elementOf(T)), Stride, Offset, Size);
    if (!Struct || Size == 0 ||
        (Struct->hasName() && Struct->getName().starts_with("union.")))
      return Skip(0, Size);
    const StructLayout &Members = *Layout.getStructLayout(Struct);
    for (uint64_t Start = 0; Start < Size; Start += Members.getSizeInBytes()) {
      if (Fields.size() > MaxFields)
        return Skip(Start, Size);
      uint64_t End = Start;
      for (auto [Index, Member] : enumerate(Struct->elements())) {
        uint64_t Begin = Start + Members.getElementOffset(Index);
        Skip(End, Begin);
        addMembers(Member, Stride, Offset + Begin, Whole);
        End = Begin + Layout.getTypeAllocSize(Member);
      }
      Skip(End, Start + Members.getSizeInBytes());
    }
  }

  /// The innermost struct that \p Pointer subscripts, and where its array
  /// starts.
  std::pair<Type *, uint64_t> findStruct(Value *Pointer) const {
    for (; auto *Step = dyn_cast<GEPOperator>(Pointer);
         Pointer = Step->getPointerOperand()) {
      Type *T = elementOf(Step->getSourceElementType());
      if (!T->isStructTy() || !isUInt<31>(Layout.getTypeAllocSize(T) - 1))
        continue;
      Location Array = Location::at(Step->getPointerOperand(), 0, Layout);
      int64_t Size = Layout.getTypeAllocSize(T);
      return {T, Array.Offset % Size + Size};
    }
    return {nullptr, 0};
  }

  /// Returns whether it can tell the padding in what \p Write stores.
  bool describe(const Access &Write) {
    auto *Copy = dyn_cast<MemTransferInst>(Write.I);
    Type *Stored =
        isa<MemIntrinsic>(Write.I)
            ? nullptr
            : Write.I->getOperand(!isa<StoreInst>(Write.I))->getType();
    if (auto [Struct, Offset] = findStruct(Write.Pointer); Struct) {
      // A small struct travels in integers.
      bool Whole = Copy || (Stored && !Stored->isFPOrFPVectorTy() &&
                            !Stored->isIntegerTy(8));
      addMembers(Struct, Layout.getTypeAllocSize(Struct), Offset, Whole);
      return true;
    }
    if (auto *Step = dyn_cast<GEPOperator>(Write.Pointer); Step && !Stored)
      Stored = Step->getSourceElementType();
    if (Stored && typeOf(elementOf(Stored)) != GFX_TYPE_U8) {
      uint32_t Size = Layout.getTypeAllocSize(elementOf(Stored));
      add(typeOf(elementOf(Stored)), Size, 0, Size);
    }
    auto *Local = dyn_cast_or_null<AllocaInst>(
        Copy ? getUnderlyingObject(Copy->getSource()) : nullptr);
    return !Local ||
           typeOf(elementOf(Local->getAllocatedType())) != GFX_TYPE_U8;
  }

public:
  explicit FieldFinder(const DataLayout &Layout) : Layout(Layout) {}

  SmallVector<GfxField> run(ArrayRef<const Access *> Writes) {
    if (!all_of(Writes, [&](const Access *A) { return describe(*A); }))
      return {Incomparable};
    return Fields;
  }
};

} // namespace

Results::Results(Function &Clone, ArrayRef<Variable> Variables) {
  if (any_of(Variables, [](const Variable &V) { return V.Op == GFX_OP_LAST; }))
    Flags |= GFX_RESULTS_LAST;
  if (any_of(instructions(Clone), [](Instruction &I) {
        return isMessage(I) && !cast<CallBase>(I).doesNotReturn();
      }))
    Flags |= GFX_RESULTS_PRINTED;

  SmallVector<Access, 0> Accesses = findAccesses(Clone, Invariants(Clone));
  MapVector<Value *, SmallVector<const Access *>> Writes;
  for (const Access &A : Accesses)
    for (Value *Root : A.Roots)
      if (A.Writes && !isLocal(Root))
        Writes[Root].push_back(&A);
  for (const auto &[Root, List] : Writes)
    Arrays.push_back({Root, FieldFinder(Clone.getDataLayout()).run(List)});
}

std::string Results::describe(Function &Clone,
                              ArrayRef<Parameter> Parameters) const {
  std::string Bytes;
  appendBytes(Bytes, Flags | findFlags(Clone, Parameters));
  for (auto [Number, P] : enumerate(Parameters)) {
    if (P.Description.Kind != GFX_PARAM_POINTER ||
        !(P.Description.Flags & GFX_PARAM_WRITTEN))
      continue;
    SmallVector<GfxField> Fields;
    bool IsKnown = false;
    for (const Array &Each : Arrays)
      if (Each.Root == P.Source) {
        IsKnown = true;
        append_range(Fields, Each.Fields);
      }
    if (!IsKnown || !atomicsCommute(P))
      Fields = {Incomparable};
    for (GfxField &Field : Fields) {
      Field.Param = Number;
      appendBytes(Bytes, Field);
    }
  }
  return Bytes;
}

} // namespace gfx
