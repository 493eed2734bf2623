// Finds what each scalar is reduced by, in a copy that has been simplified.
#include "passes/variables/Updates.h"
#include "passes/common/UpdateChain.h"
#include "passes/support/Pipeline.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

GfxType typeOf(Type *T, bool Unsigned) {
  if (T->isFloatTy() || T->isDoubleTy())
    return T->isFloatTy() ? GFX_TYPE_F32 : GFX_TYPE_F64;
  for (GfxType Signed : {GFX_TYPE_I8, GFX_TYPE_I16, GFX_TYPE_I32, GFX_TYPE_I64})
    if (T->isIntegerTy(8 << (Signed - GFX_TYPE_I8) / 2))
      return GfxType(Signed + Unsigned);
  return GFX_TYPE_OTHER;
}

/// Skips the conversions that keep at least \p Bits bits of \p V.
Value *withoutResizing(Value *V, unsigned Bits) {
  while (isa<SExtInst, ZExtInst, TruncInst, FPExtInst, FPTruncInst>(V)) {
    auto *Cast = cast<CastInst>(V);
    if (Cast->getSrcTy()->getScalarSizeInBits() < Bits ||
        Cast->getDestTy()->getScalarSizeInBits() < Bits)
      break;
    V = Cast->getOperand(0);
  }
  return V;
}

/// Whether \p A and \p B are equal once they are stored in a \p Scalar.
bool storeAlike(Value *A, Value *B, Type *Scalar) {
  A = withoutResizing(A, Scalar->getScalarSizeInBits());
  B = withoutResizing(B, Scalar->getScalarSizeInBits());
  auto *First = dyn_cast<CastInst>(A), *Second = dyn_cast<CastInst>(B);
  return A == B || (First && Second && isa<SExtInst, ZExtInst>(First) &&
                    First->getOpcode() == Second->getOpcode() &&
                    First->getOperand(0) == Second->getOperand(0));
}

/// Allows what C's promotions and truth values add to the update of a scalar.
class Chain : UpdateChain {
  Type *Scalar;
  Instruction &Leave;
  bool ZeroExtended = false;
  bool SignExtended = false;
  /// The incoming value is only ever used as a truth value.
  bool Logical = false;
  /// Whether some step of a floating-point extreme keeps a NaN that the scalar
  /// holds, and whether some step replaces it.
  bool KeepsNaN = false;
  bool ReplacesNaN = false;

  bool is(GfxOp Found) override {
    return (!Logical ||
            is_contained({GFX_OP_AND, GFX_OP_OR, GFX_OP_XOR}, Found)) &&
           UpdateChain::is(Found);
  }

  bool isSame(Value *A, Value *B) const override {
    return storeAlike(A, B, Scalar);
  }

  static bool isTruthTest(Value *V) {
    auto *Compare = dyn_cast<ICmpInst>(V);
    return V->getType()->isIntegerTy(1) &&
           (isa<TruncInst>(V) ||
            (Compare && Compare->getPredicate() == ICmpInst::ICMP_NE &&
             match(Compare->getOperand(1), m_Zero())));
  }

  /// Whether \p V, through merges and widening, is only tested for truth.
  bool isOnlyTested(Value *V, SmallPtrSetImpl<Value *> &Seen) const {
    return !Seen.insert(V).second || all_of(V->users(), [&](User *U) {
      return U == &Leave || isTruthTest(U) ||
             (isa<PHINode, SelectInst, ZExtInst, SExtInst>(U) &&
              isOnlyTested(U, Seen));
    });
  }

  unsigned activeBits(Value *V) const {
    return computeKnownBits(V, Leave.getDataLayout()).countMaxActiveBits();
  }

  /// Whether \p V, through merges, is 0, 1 or the incoming value.
  bool isTruthValue(Value *V, SmallPtrSetImpl<Value *> &Seen) const {
    if (V == Members.front() || !Seen.insert(V).second)
      return true;
    if (!isa<PHINode, SelectInst>(V))
      return activeBits(V) <= 1;
    return all_of(cast<User>(V)->operands(),
                  [&](Value *Operand) { return isTruthValue(Operand, Seen); });
  }

  /// Whether \p V, through merges, may be the incoming value.
  bool mayBeUnchanged(Value *V, SmallPtrSetImpl<Value *> &Seen) const {
    return V == Members.front() ||
           (isa<PHINode, SelectInst, ZExtInst, SExtInst, TruncInst>(V) &&
            !isTruthTest(V) && Seen.insert(V).second &&
            any_of(cast<User>(V)->operands(), [&](Value *Operand) {
              return mayBeUnchanged(Operand, Seen);
            }));
  }

  /// Whether \p I, a sum or a product with a truth value, is itself only
  /// compared with zero, as in the += and *= of a bool.
  bool isArithmeticOnTruth(Instruction &I) const {
    return activeBits(I.getOperand(has(I.getOperand(1)))) <= 1 &&
           all_of(I.users(),
                  [](User *U) { return isa<ICmpInst>(U) && isTruthTest(U); });
  }

  bool fits(const Extremum &Step) override {
    bool IsUnsigned = CmpInst::isUnsigned(Step.Wins);
    if (CmpInst::isFPPredicate(Step.Wins))
      (Step.IsFunction || CmpInst::isUnordered(Step.Wins) ? ReplacesNaN
                                                          : KeepsNaN) = true;
    if (Scalar->isIntegerTy() && Step.Other->getType() != Scalar) {
      // A value that does not fit would wrap when it is stored.
      unsigned Bits =
          ZeroExtended
              ? activeBits(Step.Other)
              : ComputeMaxSignificantBits(Step.Other, Leave.getDataLayout());
      if (ZeroExtended == SignExtended || Bits > Scalar->getIntegerBitWidth())
        return false;
      IsUnsigned |= ZeroExtended;
    }
    return isUnsigned(IsUnsigned) && is(*extremumOf(Step.Wins));
  }

  /// For a step with one operand in the chain.
  bool fitsLogic(Instruction &I) {
    if (auto *Select = dyn_cast<SelectInst>(&I)) {
      Value *Then = Select->getTrueValue(), *Else = Select->getFalseValue();
      bool Decides = has(Select->getCondition());
      if (match(Decides || has(Then) ? Else : Then, m_Zero()))
        return is(GFX_OP_AND);
      return match(Decides || has(Else) ? Then : Else, m_One()) &&
             is(GFX_OP_OR);
    }
    switch (I.getOpcode()) {
    case Instruction::Mul:
      return isArithmeticOnTruth(I) && is(GFX_OP_AND);
    case Instruction::Add:
      return isArithmeticOnTruth(I) &&
             activeBits(I.getOperand(has(I.getOperand(0)))) <
                 I.getType()->getScalarSizeInBits() &&
             is(GFX_OP_OR);
    case Instruction::Xor:
      return activeBits(&I) <= 1 && is(GFX_OP_XOR);
    default:
      return !isa<CmpInst>(I) && UpdateChain::fits(I);
    }
  }

  bool fits(Instruction &I) override {
    bool IsStep = count_if(I.operands(), [&](Value *V) { return has(V); }) == 1;
    if (Logical && IsStep && isTruthTest(&I))
      return true;
    if (isa<ZExtInst, SExtInst, FPExtInst, TruncInst, FPTruncInst>(I))
      return I.getType()->getScalarSizeInBits() >=
             Scalar->getScalarSizeInBits();
    return Logical && IsStep ? fitsLogic(I) : UpdateChain::fits(I);
  }

public:
  Chain(Instruction &Enter, Instruction &Leave)
      : UpdateChain(Enter, [&](User *U) { return U != &Leave; }),
        Scalar(Enter.getType()), Leave(Leave) {
    ZeroExtended = any_of(Members, IsaPred<ZExtInst>);
    SignExtended = any_of(Members, IsaPred<SExtInst>);
    SmallPtrSet<Value *, 8> Seen;
    Logical = isOnlyTested(&Enter, Seen);
  }

  std::optional<Update> classify() {
    if (Members.front()->use_empty())
      return Update{GFX_OP_LAST, typeOf(Scalar, false)};
    if (typeOf(Scalar, false) == GFX_TYPE_OTHER ||
        !reduces(Leave.getOperand(0)))
      return std::nullopt;
    Update Found{*Op, typeOf(Scalar, Unsigned.value_or(ZeroExtended))};
    if (Logical) {
      SmallPtrSet<Value *, 8> Seen, Passed;
      if (!isTruthValue(Leave.getOperand(0), Seen))
        return std::nullopt;
      if (Op == GFX_OP_XOR)
        return Update{GFX_OP_XOR, Found.Type, GFX_SEED_TRUTH};
      Found.Op = Op == GFX_OP_AND ? GFX_OP_LOGICAL_AND : GFX_OP_LOGICAL_OR;
      // Combining makes 0 or 1 of the first value, which the loop may not.
      if (none_of(Members, isTruthTest))
        Found.Seed = GFX_SEED_KEPT;
      else if (mayBeUnchanged(Leave.getOperand(0), Passed))
        Found.Seed = GFX_SEED_TRUTH;
    } else if (ReplacesNaN && KeepsNaN) {
      Found.Seed = GFX_SEED_NUMBER;
    } else if (ReplacesNaN) {
      Found.Op = Op == GFX_OP_MIN ? GFX_OP_FMIN : GFX_OP_FMAX;
    }
    return Found;
  }
};

/// Empties the arms of branches that have no effects, so that simplifycfg makes
/// selects of them. The copy never runs, so this need not be safe.
void speculateArms(Function &F) {
  for (BasicBlock *Block : post_order(&F)) {
    BasicBlock *Before = Block->getSinglePredecessor();
    if (Before && !Block->isEHPad() && !isa<PHINode>(Block->front()) &&
        isa<BranchInst>(Before->getTerminator()) &&
        none_of(*Block, [](Instruction &I) { return I.mayHaveSideEffects(); }))
      Before->splice(Before->getTerminator()->getIterator(), Block,
                     Block->begin(), Block->getTerminator()->getIterator());
  }
}

/// Whether the last of the tests in \p Select's condition orders its arms.
bool ordersArms(SelectInst &Select) {
  Value *Test = Select.getCondition();
  for (Value *Last; match(Test, m_Not(m_Value(Last))) ||
                    match(Test, m_LogicalOp(m_Value(), m_Value(Last)));)
    Test = Last;
  auto *Compare = dyn_cast<CmpInst>(Test);
  auto IsCompared = [&](Value *Arm) {
    return any_of(Compare->operands(), [&](Value *Operand) {
      return storeAlike(Arm, Operand, Select.getType());
    });
  };
  return Compare && Compare->isRelational() &&
         all_of(drop_begin(Select.operands()), IsCompared);
}

/// Turns `!c ? a : b` into `c ? b : a`.
void dropNegations(SelectInst &Select) {
  for (Value *Test; match(Select.getCondition(), m_Not(m_Value(Test)));) {
    Select.setCondition(Test);
    Select.swapValues();
  }
}

/// Turns `c && x > m ? x : m`, which simplifycfg also makes of two branches,
/// into `c ? (x > m ? x : m) : m`; and likewise with `||`. A test that follows
/// `x > m` stays, since it may be safe only for the values that m has in
/// serial.
void separateGuards(Function &F) {
  SmallVector<SelectInst *> Work;
  for (Instruction &I : instructions(F))
    if (auto *Select = dyn_cast<SelectInst>(&I))
      Work.push_back(Select);
  while (!Work.empty()) {
    SelectInst &Outer = *Work.pop_back_val();
    dropNegations(Outer);
    Value *Test = Outer.getCondition(), *Guard, *Order;
    if (!match(Test, m_LogicalOp(m_Value(Guard), m_Value(Order))) ||
        !ordersArms(Outer))
      continue;
    auto *Inner = cast<SelectInst>(Outer.clone());
    IRBuilder<>(&Outer).Insert(Inner)->setCondition(Order);
    Outer.setCondition(Guard);
    Outer.setOperand(match(Test, m_LogicalAnd()) ? 1 : 2, Inner);
    Work.push_back(Inner);
  }
}

} // namespace

AllocaInst &redirectToLocal(const ScalarAccesses &Accesses) {
  IRBuilder<> B(&Accesses.front()->getFunction()->getEntryBlock().front());
  AllocaInst *Local = B.CreateAlloca(getLoadStoreType(Accesses.front()));
  for (Instruction *I : Accesses)
    I->setOperand(isa<StoreInst>(I) ? StoreInst::getPointerOperandIndex()
                                    : LoadInst::getPointerOperandIndex(),
                  Local);
  return *Local;
}

SmallVector<std::optional<Update>>
classifyUpdates(Function &F, ArrayRef<ScalarAccesses> Scalars,
                SmallVectorImpl<Contest> *Contests) {
  if (Scalars.empty())
    return {};
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&F, Map);
  auto Return = find_if(Copy, [](BasicBlock &Block) {
    return isa<ReturnInst>(Block.getTerminator());
  });

  // Volatile accesses keep their place and their identity in every pass.
  SmallVector<std::pair<WeakVH, WeakVH>> Ends;
  for (const ScalarAccesses &Originals : Scalars) {
    ScalarAccesses Accesses;
    for (Instruction *I : Originals)
      Accesses.push_back(cast<Instruction>(Map[I]));
    AllocaInst &Local = redirectToLocal(Accesses);
    IRBuilder<> B(Local.getNextNode());
    Type *T = Local.getAllocatedType();
    Value *Outside = B.CreateAlloca(T);
    Value *Enter = B.CreateLoad(T, Outside, /*isVolatile=*/true);
    B.CreateStore(Enter, &Local);
    Value *Leave = nullptr;
    if (Return != Copy.end()) {
      B.SetInsertPoint(Return->getTerminator());
      Leave = B.CreateStore(B.CreateLoad(T, &Local), Outside,
                            /*isVolatile=*/true);
    }
    Ends.emplace_back(Enter, Leave);
  }

  runPipeline(Copy, "mem2reg,early-cse<memssa>,simplifycfg");
  for (unsigned Depth = 0; Depth < 3; ++Depth) {
    speculateArms(Copy);
    runPipeline(Copy, "early-cse<memssa>,simplifycfg,adce");
  }
  if (Contests) {
    SmallVector<ScalarEnds> Flows;
    for (auto [Enter, Leave] : Ends)
      Flows.push_back(
          {cast_or_null<Instruction>(Enter), cast_or_null<Instruction>(Leave)});
    *Contests = findContests(Flows);
  }
  separateGuards(Copy);
  runPipeline(Copy, "adce");

  SmallVector<std::optional<Update>> Updates;
  for (auto [Enter, Leave] : Ends)
    Updates.push_back(Enter && Leave ? Chain(*cast<Instruction>(Enter),
                                             *cast<Instruction>(Leave))
                                           .classify()
                                     : std::nullopt);
  Copy.eraseFromParent();
  return Updates;
}

} // namespace gfx
