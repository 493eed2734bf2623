// The form of each kind of instruction.
#include "passes/clone/Accesses.h"
#include "passes/common/Compat.h"
#include "passes/footprint/Domain.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

/// A value up to this weight is always analysed in full, so that an index is
/// understood however much else the loop computes.
constexpr unsigned MaxWeight = 256;
/// How far the analysis follows the operands of a heavier one.
constexpr unsigned MaxDepth = 48;

static unsigned widthOf(Type *T) {
  return T->isPointerTy() ? 64 : T->getScalarSizeInBits();
}

static bool isWord(Type *T) { return T->isIntOrPtrTy() && widthOf(T) <= 64; }

void Scene::weigh() {
  const LoopInfo &Loops = Counters.Flow.LI;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&C.function()))
    for (Instruction &I : *Block) {
      if (Invariant.contains(&I))
        continue;
      SmallVector<Value *> Parts;
      if (!I.mayReadFromMemory())
        append_range(Parts, I.operands());
      // Each arm of a choice is analysed afresh, under its own conditions.
      auto *Phi = dyn_cast<PHINode>(&I);
      if (isa<SelectInst>(I))
        Parts.push_back(I.getOperand(0));
      else if (Phi && Loops.isLoopHeader(Block))
        Parts.append({Counters.repeatsOf(Loops.getLoopFor(Block)).Most,
                      Counters.stepOf(Phi)});
      else if (Phi)
        for (BasicBlock *From : Phi->blocks())
          for (const Guard &G : Guards::into(*From, *Block, Loops).Known)
            Parts.append({G.Left, G.Right});
      // A goto can make a cycle that is no loop, and then an arm comes later.
      auto IsLater = [&](Value *Arm) {
        return isa<Instruction>(Arm) && !Invariant.contains(Arm) &&
               !Weights.contains(Arm);
      };
      bool IsCyclic = Phi && !Loops.isLoopHeader(Block) &&
                      any_of(Phi->incoming_values(), IsLater);
      uint64_t Sum = IsCyclic ? MaxWeight + 1 : 1;
      for (Value *Part : Parts)
        Sum += Weights.lookup(Part);
      Weights[&I] = std::min<uint64_t>(Sum, MaxWeight + 1);
    }
}

/// Numbers of 2^63 and more count as negative, and so as out of range.
Range Domain::limitsOf(Type *T, bool Signed) {
  unsigned Width = std::min(widthOf(T), 64U);
  if (Signed || Width == 64)
    return {B.number(minIntN(Width)), B.number(maxIntN(Width))};
  return {B.number(0), B.number(maxUIntN(Width))};
}

Form Domain::formOf(Value *V) {
  if (auto Found = Forms.find(V); Found != Forms.end())
    return Found->second;
  if (!isWord(V->getType()))
    return {{}, B.number(0), B.getFalse()};
  if (S.Invariant.contains(V) && !isa<UndefValue>(V)) {
    Value *Fixed = S.Evaluate.get(V);
    return B.constant(V->getType()->isPointerTy()
                          ? B.CreatePtrToInt(Fixed, B.getInt64Ty())
                          : B.CreateSExt(Fixed, B.getInt64Ty()));
  }
  auto *I = dyn_cast<Instruction>(V);
  if (!I ||
      (S.Weights.lookup(I) > MaxWeight && (Depth >= MaxDepth || --S.Fuel < 0)))
    return between(limitsOf(V->getType(), /*Signed=*/true));
  ++S.Steps;
  ++Depth;
  Form Result = compute(*I);
  --Depth;
  return Forms[V] = Result;
}

Form Domain::exactFormOf(Value *V, bool Signed) {
  if (!Signed && V->getType()->isIntegerTy() && widthOf(V->getType()) < 64 &&
      S.Invariant.contains(V) && !isa<UndefValue>(V))
    return B.constant(B.CreateZExt(S.Evaluate.get(V), B.getInt64Ty()));
  Form F = formOf(V);
  Extreme Least = Known.least(F), Most = Known.most(F);
  Range Limits = limitsOf(V->getType(), Signed);
  F.Valid =
      B.all({Least.Valid, Most.Valid,
             B.CreateICmpSGE(Least.Number, Signed ? Limits.Least : B.number(0)),
             B.CreateICmpSLE(Most.Number, Limits.Most)});
  return F;
}

Range Domain::rangeOf(Value *V, bool Signed) {
  Form F = exactFormOf(V, Signed);
  Range Limits = limitsOf(V->getType(), Signed);
  return {B.CreateSelect(F.Valid, Known.least(F).Number, Limits.Least),
          B.CreateSelect(F.Valid, Known.most(F).Number, Limits.Most)};
}

Form Domain::compute(Instruction &I) {
  auto Operand = [&](unsigned Index) { return formOf(I.getOperand(Index)); };
  auto Sum = [&](int64_t Sign) {
    Form Left = Operand(0);
    return B.addWrapping(Left, Operand(1), B.number(Sign));
  };
  const APInt *Shift = nullptr;
  bool ShiftsByConstant =
      I.isShift() && match(I.getOperand(1), m_APInt(Shift)) && Shift->ult(63);

  switch (I.getOpcode()) {
  case Instruction::Add:
    return Sum(1);
  case Instruction::Sub:
    return Sum(-1);
  case Instruction::Mul:
    return computeProduct(I.getOperand(0), I.getOperand(1));
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::Freeze:
    return Operand(0);
  case Instruction::SExt:
  case Instruction::ZExt: {
    bool Signed = isa<SExtInst>(I) || I.hasNonNeg();
    Form F = exactFormOf(I.getOperand(0), Signed);
    return match(F.Valid, m_Zero())
               ? between(limitsOf(I.getOperand(0)->getType(), isa<SExtInst>(I)))
               : F;
  }
  case Instruction::Shl:
    if (ShiftsByConstant)
      return scale(Operand(0), uint64_t(1) << Shift->getZExtValue());
    break;
  case Instruction::AShr:
  case Instruction::LShr:
    if (ShiftsByConstant)
      return computeShift(I, Shift->getZExtValue());
    break;
  case Instruction::UDiv:
  case Instruction::SDiv:
    return computeQuotient(I, I.getOpcode() == Instruction::SDiv);
  case Instruction::URem:
  case Instruction::SRem:
    return computeRemainder(I, I.getOpcode() == Instruction::SRem);
  case Instruction::Or:
    if (cast<PossiblyDisjointInst>(I).isDisjoint())
      return Sum(1);
    [[fallthrough]];
  case Instruction::And:
  case Instruction::Xor:
    return computeBits(I);
  case Instruction::GetElementPtr:
    return computeAddress(cast<GEPOperator>(I));
  case Instruction::PHI:
    if (S.Counters.Flow.LI.isLoopHeader(I.getParent()))
      return computeInduction(cast<PHINode>(I));
    [[fallthrough]];
  case Instruction::Select:
    return computeChoice(I);
  default:
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      return computeIntrinsic(*Call);
  }
  return anything(I);
}

Form Domain::anything(Instruction &I) {
  return between(limitsOf(I.getType(), /*Signed=*/true));
}

/// The upper half of \p F, whose lower half must be zero, as a number. With
/// shifts and masks, this is how instcombine spells a trunc and an extension.
Form Domain::upperHalfOf(Form F, bool Signed) {
  Value *IsWhole = F.Valid;
  auto Halve = [&](Value *&Number) {
    IsWhole = B.CreateAnd(IsWhole, B.CreateIsNull(B.CreateShl(Number, 32)));
    Number = B.CreateAShr(Number, 32);
  };
  Halve(F.Constant);
  for_each(make_second_range(F.Factors), Halve);
  F.Valid = IsWhole;
  Range Limits = limitsOf(B.getInt32Ty(), Signed);
  Extreme Least = Known.least(F), Most = Known.most(F);
  F.Valid = B.all({Least.Valid, Most.Valid,
                   B.CreateICmpSGE(Least.Number, Limits.Least),
                   B.CreateICmpSLE(Most.Number, Limits.Most)});
  return F;
}

Form Domain::computeAddress(GEPOperator &Address) {
  compat::OffsetTerms Indices;
  APInt Fixed(64, 0);
  if (!Address.collectOffset(Block.getDataLayout(), 64, Indices, Fixed))
    return anything(cast<Instruction>(Address));
  Form Sum = B.addWrapping(formOf(Address.getPointerOperand()),
                           B.constant(B.getInt(Fixed)), B.number(1));
  for (const auto &[Index, Scale] : Indices)
    Sum =
        B.addWrapping(Sum,
                      widthOf(Index->getType()) < 64 ? exactFormOf(Index, true)
                                                     : formOf(Index),
                      B.getInt(Scale));
  return Sum;
}

Form Domain::computeProduct(Value *Left, Value *Right) {
  Form A = formOf(Left), Other = formOf(Right);
  if (A.Factors.empty())
    std::swap(A, Other);
  Form Zero = {{}, B.number(0), Other.Valid};
  if (Other.Factors.empty())
    return B.addWrapping(Zero, A, Other.Constant);

  Range X = rangeOf(Left, /*Signed=*/true), Y = rangeOf(Right, /*Signed=*/true);
  Range Product = {B.number(INT64_MAX), B.number(INT64_MIN)};
  Value *Valid = B.getTrue();
  for (Value *P : {X.Least, X.Most})
    for (Value *Q : {Y.Least, Y.Most}) {
      Form Corner = B.add(Zero, B.constant(P), Q);
      Product = {B.min(Product.Least, Corner.Constant),
                 B.max(Product.Most, Corner.Constant)};
      Valid = B.CreateAnd(Valid, Corner.Valid);
    }
  return between(orElse(Valid, Product, Left->getType()));
}

Range Domain::orElse(Value *Valid, Range Found, Type *T) {
  Range Limits = limitsOf(T, /*Signed=*/true);
  return {B.CreateSelect(Valid, Found.Least, Limits.Least),
          B.CreateSelect(Valid, Found.Most, Limits.Most)};
}

Form Domain::computeShift(Instruction &I, unsigned Bits) {
  bool Signed = I.getOpcode() == Instruction::AShr;
  if (I.getType()->isIntegerTy(64) && Bits <= 32 &&
      computeKnownBits(I.getOperand(0), I.getDataLayout())
              .countMinTrailingZeros() >= 32)
    if (Form Half = upperHalfOf(formOf(I.getOperand(0)), Signed);
        !match(Half.Valid, m_Zero()))
      return scale(Half, uint64_t(1) << (32 - Bits));
  Range R = rangeOf(I.getOperand(0), Signed);
  if (Signed)
    return between({B.CreateAShr(R.Least, Bits), B.CreateAShr(R.Most, Bits)});
  Value *Wraps = B.CreateICmpSLT(R.Least, B.number(0));
  return between(
      {B.CreateSelect(Wraps, B.number(Bits ? 0 : INT64_MIN),
                      B.CreateLShr(R.Least, Bits)),
       B.CreateSelect(Wraps, B.number(Bits ? UINT64_MAX >> Bits : INT64_MAX),
                      B.CreateLShr(R.Most, Bits))});
}

Form Domain::computeQuotient(Instruction &I, bool Signed) {
  Range X = rangeOf(I.getOperand(0), Signed),
        Y = rangeOf(I.getOperand(1), Signed);
  Value *Zero = B.number(0), *One = B.number(1);
  Value *Valid =
      B.CreateICmpSGE(Signed ? Y.Least : B.min(X.Least, Y.Least), Zero);
  Value *Low = B.max(Y.Least, One), *High = B.max(Y.Most, One);
  Range Quotient = {
      B.min(B.CreateSDiv(X.Least, Low), B.CreateSDiv(X.Least, High)),
      B.max(B.CreateSDiv(X.Most, Low), B.CreateSDiv(X.Most, High))};
  return between(orElse(Valid, Quotient, I.getType()));
}

Form Domain::computeRemainder(Instruction &I, bool Signed) {
  Range X = rangeOf(I.getOperand(0), Signed),
        Y = rangeOf(I.getOperand(1), Signed);
  Value *Zero = B.number(0),
        *Largest = B.CreateSub(B.max(Y.Most, B.number(1)), B.number(1));
  Value *IsNatural = B.CreateICmpSGE(X.Least, Zero);
  Value *Least =
      Signed ? B.max(B.min(X.Least, Zero), B.CreateNeg(Largest)) : Zero;
  Value *Most = B.CreateSelect(IsNatural, B.min(X.Most, Largest), Largest);
  return between(
      orElse(B.CreateICmpSGE(Y.Least, Zero), {Least, Most}, I.getType()));
}

Form Domain::computeBits(Instruction &I) {
  Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  if (match(&I, m_Not(m_Value(Left))))
    return B.addWrapping(B.constant(B.number(-1)), formOf(Left), B.number(-1));
  if (I.getType()->isIntegerTy(64) &&
      match(&I, m_And(m_Value(), m_SpecificInt(UINT32_MAX))))
    return upperHalfOf(scale(formOf(Left), uint64_t(1) << 32),
                       /*Signed=*/false);

  Range X = rangeOf(Left, /*Signed=*/true), Y = rangeOf(Right, /*Signed=*/true);
  Value *Zero = B.number(0), *Top = B.number(INT64_MAX);
  Value *XIsNatural = B.CreateICmpSGE(X.Least, Zero),
        *YIsNatural = B.CreateICmpSGE(Y.Least, Zero);
  if (I.getOpcode() == Instruction::And) {
    Value *Most = B.min(B.CreateSelect(XIsNatural, X.Most, Top),
                        B.CreateSelect(YIsNatural, Y.Most, Top));
    return between(
        orElse(B.CreateOr(XIsNatural, YIsNatural), {Zero, Most}, I.getType()));
  }
  // No bit above the highest of either can be set.
  Value *Zeros = B.CreateBinaryIntrinsic(
      Intrinsic::ctlz, B.CreateOr(B.CreateOr(X.Most, Y.Most), 1), B.getFalse());
  return between(orElse(B.CreateAnd(XIsNatural, YIsNatural),
                        {Zero, B.CreateLShr(B.number(-1), Zeros)},
                        I.getType()));
}

Form Domain::computeIntrinsic(IntrinsicInst &Call) {
  Value *Zero = B.number(0);
  if (Call.getIntrinsicID() == Intrinsic::abs) {
    Range X = rangeOf(Call.getArgOperand(0), /*Signed=*/true);
    return between(
        orElse(B.CreateICmpNE(X.Least, B.number(INT64_MIN)),
               {B.max(X.Least, Zero), B.max(X.Most, B.CreateNeg(X.Least))},
               Call.getType()));
  }
  if (Call.getIntrinsicID() == Intrinsic::usub_sat) {
    Range X = rangeOf(Call.getArgOperand(0), false),
          Y = rangeOf(Call.getArgOperand(1), false);
    return between(orElse(B.CreateICmpSGE(B.min(X.Least, Y.Least), Zero),
                          {B.max(B.CreateSub(X.Least, Y.Most), Zero),
                           B.max(B.CreateSub(X.Most, Y.Least), Zero)},
                          Call.getType()));
  }
  auto *Extremum = dyn_cast<MinMaxIntrinsic>(&Call);
  if (!Extremum)
    return anything(Call);

  bool Signed = Extremum->isSigned(),
       IsMax = ICmpInst::isGT(Extremum->getPredicate());
  Range X = rangeOf(Extremum->getLHS(), Signed),
        Y = rangeOf(Extremum->getRHS(), Signed);
  Atom Result;
  Result.Limits = IsMax ? Range{B.max(X.Least, Y.Least), B.max(X.Most, Y.Most)}
                        : Range{B.min(X.Least, Y.Least), B.min(X.Most, Y.Most)};
  Value *Valid =
      Signed ? B.getTrue() : B.CreateICmpSGE(B.min(X.Least, Y.Least), Zero);
  Result.Limits = orElse(Valid, Result.Limits, Call.getType());
  for (Value *Side : Call.args()) {
    Form Bound = exactFormOf(Side, Signed);
    Bound.Valid = B.CreateAnd(Bound.Valid, Valid);
    if (!Bound.Factors.empty())
      (IsMax ? Result.Lower : Result.Upper).push_back(Bound);
  }
  return Known.add(Result);
}

/// Empty if \p Conditions cannot hold.
Range Domain::rangeIf(Value *V, const Guards &Conditions) {
  if (V->getType()->isPointerTy() &&
      !is_contained(findRoots(V, S.Invariant), Root))
    return {B.number(INT64_MAX), B.number(INT64_MIN)};
  Domain Narrowed = *this;
  Narrowed.assume(Conditions);
  Range Found = Narrowed.rangeOf(V, /*Signed=*/true);
  return {B.CreateSelect(Narrowed.MayRun, Found.Least, B.number(INT64_MAX)),
          B.CreateSelect(Narrowed.MayRun, Found.Most, B.number(INT64_MIN))};
}

/// GVN leaves a copy of an index's arithmetic in each branch that needs it.
static bool hasOneValue(const PHINode &Phi) {
  return all_of(drop_begin(Phi.incoming_values()), [&](Value *Arm) {
    return isSameExpression(Phi.getIncomingValue(0), Arm, /*AndLoads=*/false);
  });
}

Form Domain::computeChoice(Instruction &I) {
  auto *Phi = dyn_cast<PHINode>(&I);
  if (Phi && hasOneValue(*Phi))
    return formOf(Phi->getIncomingValue(0));
  Range Either = {B.number(INT64_MAX), B.number(INT64_MIN)};
  for (Use &Arm : drop_begin(I.operands(), Phi ? 0 : 1)) {
    Guards Conditions;
    if (Phi)
      Conditions = Guards::into(*Phi->getIncomingBlock(Arm), *Phi->getParent(),
                                S.Counters.Flow.LI);
    else
      Conditions.assume(I.getOperand(0), Arm.getOperandNo() == 1);
    Range One = rangeIf(Arm, Conditions);
    Either = {B.min(Either.Least, One.Least), B.max(Either.Most, One.Most)};
  }
  return between(
      orElse(B.CreateICmpSLE(Either.Least, Either.Most), Either, I.getType()));
}

Form Domain::computeInduction(PHINode &Phi) {
  const Loop &L = *S.Counters.Flow.LI.getLoopFor(Phi.getParent());
  Value *Step = S.Counters.stepOf(&Phi);
  if (!Step || !S.Counters.repeatsOf(&L).Most)
    return anything(Phi);
  Form Start = formOf(Phi.getIncomingValueForBlock(L.getLoopPredecessor()));
  Form Stride = formOf(Step);
  if (!Stride.Factors.empty())
    return anything(Phi);
  Start.Valid = B.CreateAnd(Start.Valid, Stride.Valid);
  return B.addWrapping(Start, counterOf(L), Stride.Constant);
}

/// How many trips of \p L are complete.
Form Domain::counterOf(const Loop &L) {
  if (auto Found = LoopCounters.find(&L); Found != LoopCounters.end())
    return Found->second;
  Inductions::Repeats Repeats = S.Counters.repeatsOf(&L);
  Form Last = exactFormOf(Repeats.Most, /*Signed=*/false);
  Extreme Most = Known.most(Last);
  Atom Counter{{B.number(0), Most.Number}, {}, {}, /*Counts=*/true};
  if (!Last.Factors.empty())
    Counter.Upper.push_back(Last);
  if (!Repeats.IsExact || !L.contains(&Block) || !Known.isTight(Last))
    doubt();
  Form Result = Known.add(Counter);
  Result.Valid = B.all({Last.Valid, Most.Valid, Most.Tame});
  return LoopCounters[&L] = Result;
}

} // namespace gfx
