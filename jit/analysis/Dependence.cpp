// Proves inner loops independent, and recognises the reductions they carry.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Linear.h"
#include "jit/analysis/Locals.h"
#include "passes/common/MathFunctions.h"
#include "passes/common/UpdateChain.h"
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

/// Whether the offset of \p Store, which is known only modulo a power of two,
/// may come round to where an earlier trip had it.
static bool mayWrap(const Access &Store, const InnerLoop &Loop,
                    const ControlFlow &Flow) {
  uint64_t Stride = std::abs(Store.Offset.factorOf(Loop.Index));
  // On the way it would take a step to memory that is not near.
  constexpr uint64_t Gap = (uint64_t(1) << 32) - 2 * uint64_t(GFX_NEAR_BYTES);
  if (Stride <= Gap &&
      Flow.DT.dominates(Store.I->getParent(), Loop.L->getLoopLatch()))
    return false;
  // No loop lives to make more trips than this has bits for.
  constexpr unsigned MostTripBits = 48;
  unsigned TripBits =
      Loop.constantTrips()
          ? Log2_64_Ceil(*Loop.constantTrips())
          : std::min(Loop.Index->getType()->getIntegerBitWidth(), MostTripBits);
  return TripBits + Log2_64_Ceil(Stride) > Store.Offset.Bits;
}

/// Whether no other trip touches what \p Write does, in a parameter or a local.
static bool isProvenIndependent(Instruction &Write,
                                ArrayRef<Instruction *> Accesses,
                                const InnerLoop &Loop, const Kernel &K,
                                const ControlFlow &Flow) {
  std::optional<Access> Store = Access::of(Write, K, /*OrLocal=*/true);
  if (!Store)
    return false;
  const auto *Local = dyn_cast<AllocaInst>(Store->Root);
  const bool IsUnaliased =
      Local ? isMovable(*Local)
            : Store->Param && K.Known.Disjoint.contains(*Store->Param);
  const bool IsExact = Local && Store->Offset.Bits == 64;
  if (!IsUnaliased || (!IsExact && mayWrap(*Store, Loop, Flow)))
    return false;
  // A movable local's address is never stored, so no unknown pointer holds it.
  auto MayBeRoot = [&](const Value *Object) {
    return Object == Store->Root ||
           (!Local && !isa<Argument, AllocaInst, GlobalVariable>(Object));
  };
  return all_of(Accesses, [&](Instruction *I) {
    if (none_of(objectsOf(*I), MayBeRoot))
      return true;
    std::optional<Access> Other = Access::of(*I, K, /*OrLocal=*/true);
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
      else if (I.mayReadOrWriteMemory() && !isa<AssumeInst>(I) &&
               !I.isLifetimeStartOrEnd())
        return false;
    }

  return all_of(make_filter_range(Accesses, IsaPred<StoreInst>), [&](auto *I) {
    Value *Root = splitPointer(I->getOperand(1), I->getDataLayout()).first;
    // The mark alone is not enough, since a loop may reduce into a local.
    if (auto *Local = dyn_cast<AllocaInst>(Root))
      return belongsToTrip(*Local, Loop) ||
             (Loop.isParallel() &&
              isProvenIndependent(*I, Accesses, Loop, K, Flow));
    // The mark does not cover what all iterations write, such as a sum.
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

/// Whether \p I gives the same for an operand of either zero.
static bool ignoresSignOfZero(const Instruction &I) {
  if (isa<FCmpInst, FPToSIInst, FPToUIInst>(I) ||
      (isa<FPMathOperator>(I) && I.hasNoSignedZeros()))
    return true;
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  const MathFunction *Math = Callee ? findMathFunction(*Callee) : nullptr;
  return Math && is_contained({"fabs", "exp", "exp2", "exp10"}, Math->Name);
}

/// Whether the sign of a zero operand can change only that of a zero result.
static bool passesSignOfZero(const Instruction &I) {
  return isa<PHINode, SelectInst, FPExtInst, FPTruncInst>(I) ||
         is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                      I.getOpcode());
}

bool showsSignOfZero(Value &V) {
  SetVector<Value *> Reached;
  Reached.insert(&V);
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    for (User *U : Reached[Next]->users()) {
      if (ignoresSignOfZero(*cast<Instruction>(U)))
        continue;
      if (!passesSignOfZero(*cast<Instruction>(U)))
        return true;
      Reached.insert(U);
    }
  return false;
}

namespace {

/// Allows only the steps that threads may take in any order.
class Reorderable : UpdateChain {
public:
  Reorderable(PHINode &Phi, const InnerLoop &Loop)
      : UpdateChain(
            Phi,
            [&](User *U) { return Loop.L->contains(cast<Instruction>(U)); }),
        Phi(Phi), Loop(Loop) {}

  std::optional<Reduction> classify() {
    Type *Ty = Phi.getType();
    bool IsWord = Ty->isFloatTy() || Ty->isDoubleTy() ||
                  (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
    if (!IsWord ||
        !reduces(Phi.getIncomingValueForBlock(Loop.L->getLoopLatch())))
      return std::nullopt;
    return Reduction{*Op, Ty, !Unsigned.value_or(false), 1};
  }

private:
  /// Only `x > best ? x : best` passes over a NaN and keeps the first of two
  /// zeros. Its other spellings count where those cannot make a difference.
  bool fits(const Extremum &Step) override {
    GfxOp Found = *extremumOf(Step.Wins);
    if (Step.IsFunction)
      return is(Found == GFX_OP_MAX ? GFX_OP_FMAX : GFX_OP_FMIN);
    if (CmpInst::isIntPredicate(Step.Wins))
      return isUnsigned(CmpInst::isUnsigned(Step.Wins)) && is(Found);
    return CmpInst::isOrdered(Step.Wins) &&
           (CmpInst::isStrictPredicate(Step.Wins) || !showsSignOfZero(Phi)) &&
           is(Found);
  }

  bool fits(Instruction &I) override {
    auto *Call = dyn_cast<CallInst>(&I);
    Intrinsic::ID Id = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
    bool Rounds =
        isa<FPMathOperator>(I) && (I.isBinaryOp() || Id == Intrinsic::fmuladd);
    // An explicit fma asks for its own rounding.
    if ((Call && (!Id || Id == Intrinsic::fma)) ||
        (isa<PHINode>(I) && I.getParent() == Phi.getParent()) ||
        (Rounds && !I.hasAllowReassoc() && !Loop.mayReorder()))
      return false;
    return UpdateChain::fits(I);
  }

  PHINode &Phi;
  const InnerLoop &Loop;
};

} // namespace

std::optional<Reduction> carriedReduction(PHINode &Phi, const InnerLoop &Loop) {
  return Reorderable(Phi, Loop).classify();
}

} // namespace gfx
