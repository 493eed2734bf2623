// Proves inner loops independent, and recognises the reductions they carry.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Linear.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

SmallVector<const Value *> objectsOf(const Instruction &I) {
  SmallVector<const Value *> Objects;
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return Objects;
}

/// The bytes over which \p A ranges within one iteration of \p Loop, apart from
/// its constant.
static std::optional<uint64_t>
widthWithin(const Access &A, const InnerLoop &Loop, const ControlFlow &Flow) {
  uint64_t Width = 0;
  for (auto [Term, Factor] : A.Offset.Terms) {
    if (Term == Loop.Index || Loop.L->isLoopInvariant(Term))
      continue;
    std::optional<InnerLoop> Deeper = InnerLoop::match(
        *Flow.LI.getLoopFor(cast<Instruction>(Term)->getParent()));
    if (!Deeper || Deeper->Index != Term || !Deeper->constantTrips())
      return std::nullopt;
    Width = SaturatingMultiplyAdd<uint64_t>(*Deeper->constantTrips() - 1,
                                            std::abs(Factor), Width);
  }
  return Width;
}

/// Whether the two stay within one stride, which is this iteration's own.
static bool staysInOwnSlice(const Access &Store, const Access &Other,
                            const InnerLoop &Loop, const ControlFlow &Flow) {
  std::optional<uint64_t> Width = widthWithin(Store, Loop, Flow);
  if (!Width || !Store.Offset.hasSameTerms(Other.Offset))
    return false;
  int64_t Begin = std::min(Store.Offset.Constant, Other.Offset.Constant);
  int64_t End = std::max(Store.Offset.Constant + Store.Size,
                         Other.Offset.Constant + Other.Size);
  return SaturatingAdd<uint64_t>(End - Begin, *Width) <=
         uint64_t(std::abs(Store.Offset.factorOf(Loop.Index)));
}

static bool isProvenIndependent(Instruction &Write,
                                ArrayRef<Instruction *> Accesses,
                                const InnerLoop &Loop, const Kernel &K,
                                const ControlFlow &Flow) {
  std::optional<Access> Store = Access::of(Write, K);
  if (!Store || !Store->Param || !K.Known.Disjoint.contains(*Store->Param))
    return false;
  return all_of(Accesses, [&](Instruction *I) {
    if (none_of(objectsOf(*I), [&](const Value *Object) {
          return Object == Store->Root ||
                 !isa<Argument, AllocaInst, GlobalVariable>(Object);
        }))
      return true;
    std::optional<Access> Other = Access::of(*I, K);
    return Other && staysInOwnSlice(*Store, *Other, Loop, Flow);
  });
}

bool hasIndependentMemory(const InnerLoop &Loop, const Kernel &K,
                          const ControlFlow &Flow) {
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : Loop.L->blocks())
    for (Instruction &I : *Block) {
      if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
        Accesses.push_back(&I);
      else if (I.mayReadOrWriteMemory() && !isa<AssumeInst>(I))
        return false;
    }

  return all_of(make_filter_range(Accesses, IsaPred<StoreInst>), [&](auto *I) {
    // The mark does not cover what all iterations write: locals and sums.
    bool IsShared =
        Loop.L->isLoopInvariant(I->getOperand(1)) ||
        any_of(objectsOf(*I), [&](const Value *Object) {
          auto *Arg = dyn_cast<Argument>(Object);
          return !Arg || K.Reductions.contains(Arg->getArgNo() - K.Rank);
        });
    return (Loop.isParallel() && !IsShared) ||
           isProvenIndependent(*I, Accesses, Loop, K, Flow);
  });
}

namespace {

/// The values inside a loop that are computed from one of its phis.
class Recurrence {
public:
  Recurrence(PHINode &Phi, const InnerLoop &Loop) : Loop(Loop) {
    Chain.insert(&Phi);
    for (unsigned Next = 0; Next < Chain.size(); ++Next)
      for (User *U : Chain[Next]->users())
        if (Loop.L->contains(cast<Instruction>(U)))
          Chain.insert(U);
  }

  std::optional<Reduction> classify() {
    auto &Phi = *cast<PHINode>(Chain.front());
    Type *Ty = Phi.getType();
    bool IsWord = Ty->isFloatTy() || Ty->isDoubleTy() ||
                  (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
    if (!IsWord || !has(Phi.getIncomingValueForBlock(Loop.L->getLoopLatch())) ||
        !all_of(drop_begin(Chain),
                [&](Value *V) { return fits(*cast<Instruction>(V)); }) ||
        !Op)
      return std::nullopt;
    return Reduction{*Op, Ty, Signed, 1};
  }

private:
  bool has(Value *V) const { return Chain.contains(V); }

  bool is(GfxOp Found, bool IsSigned = true) {
    bool Agrees = !Op || (Op == Found && Signed == IsSigned);
    Op = Found;
    Signed = IsSigned;
    return Agrees;
  }

  bool isExtremum(SelectInst &Select) {
    auto *Compare = dyn_cast<FCmpInst>(Select.getCondition());
    if (!Compare || !Loop.mayReorder())
      return false;
    CmpInst::Predicate Test = Compare->getPredicate();
    Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
    if (Select.getTrueValue() == Right) {
      std::swap(Left, Right);
      Test = CmpInst::getSwappedPredicate(Test);
    }
    Test = CmpInst::getStrictPredicate(CmpInst::getOrderedPredicate(Test));
    return Select.getTrueValue() == Left && Select.getFalseValue() == Right &&
           has(Left) != has(Right) &&
           (Test == CmpInst::FCMP_OGT
                ? is(GFX_OP_MAX)
                : Test == CmpInst::FCMP_OLT && is(GFX_OP_MIN));
  }

  bool fits(IntrinsicInst &Call, bool Reorders) {
    if (auto *Extremum = dyn_cast<MinMaxIntrinsic>(&Call))
      return is(ICmpInst::isGT(Extremum->getPredicate()) ? GFX_OP_MAX
                                                         : GFX_OP_MIN,
                Extremum->isSigned());
    switch (Call.getIntrinsicID()) {
    case Intrinsic::minnum:
      return is(GFX_OP_FMIN);
    case Intrinsic::maxnum:
      return is(GFX_OP_FMAX);
    case Intrinsic::fmuladd:
      return Reorders && has(Call.getArgOperand(2)) && is(GFX_OP_ADD);
    default:
      return false;
    }
  }

  bool fits(Instruction &I) {
    auto Has = [&](Value *V) { return has(V); };
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return Phi->getParent() != Loop.L->getHeader() &&
             all_of(I.operands(), Has);
    if (auto *Select = dyn_cast<SelectInst>(&I))
      return has(Select->getCondition())
                 ? isExtremum(*Select)
                 : all_of(drop_begin(I.operands()), Has);
    if (count_if(I.operands(), Has) != 1)
      return false;

    bool Reorders =
        !isa<FPMathOperator>(I) || I.hasAllowReassoc() || Loop.mayReorder();
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      return fits(*Call, Reorders);
    switch (I.getOpcode()) {
    case Instruction::FCmp:
      return all_of(I.users(), IsaPred<SelectInst>);
    case Instruction::Sub:
    case Instruction::FSub:
      return Reorders && has(I.getOperand(0)) && is(GFX_OP_ADD);
    case Instruction::Add:
    case Instruction::FAdd:
      return Reorders && is(GFX_OP_ADD);
    case Instruction::Mul:
    case Instruction::FMul:
      return Reorders && is(GFX_OP_MUL);
    case Instruction::And:
      return is(GFX_OP_AND);
    case Instruction::Or:
      return is(GFX_OP_OR);
    case Instruction::Xor:
      return is(GFX_OP_XOR);
    default:
      return false;
    }
  }

  const InnerLoop &Loop;
  SetVector<Value *> Chain;
  std::optional<GfxOp> Op;
  bool Signed = true;
};

} // namespace

std::optional<Reduction> carriedReduction(PHINode &Phi, const InnerLoop &Loop) {
  return Recurrence(Phi, Loop).classify();
}

} // namespace gfx
