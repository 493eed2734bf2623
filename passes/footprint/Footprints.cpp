//===- Footprints.cpp - The bytes that a loop touches through each pointer ===//

#include "passes/footprint/Footprints.h"
#include "passes/footprint/Domain.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;

namespace gfx {
namespace {

/// No array is larger, so a wider span comes from arithmetic gone wild.
constexpr int64_t MaxBytes = int64_t(1) << 46;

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

/// Accesses that are as one: adjacent fields in one block, or the same store on
/// both sides of a branch.
struct Touch {
  BasicBlock *Block;
  Value *Pointer;
  /// From Pointer. A size that is not a constant starts at 0.
  int64_t Begin;
  Value *Size;
  bool Reads, Writes;
};

class FootprintFinder {
  using Span = ArgFields::Span;

  Scene &S;
  Arithmetic &B;
  const Parameter &P;
  std::map<BasicBlock *, Domain> Domains;

  /// Where the loop may go, and between which ends it certainly goes.
  Span Read = empty(), Written = empty();
  Span SurelyRead = empty(), SurelyWritten = empty();
  /// The longest span of which every byte is written.
  Span Filled = empty();
  Value *Bounded = B.getTrue();
  bool IsWild = false;

  Span empty() { return {B.number(INT64_MAX), B.number(INT64_MIN)}; }
  Value *isEmpty(Span A) { return B.CreateICmpSGE(A.Begin, A.End); }
  Span choose(Value *Condition, Span Then, Span Else) {
    return {B.CreateSelect(Condition, Then.Begin, Else.Begin),
            B.CreateSelect(Condition, Then.End, Else.End)};
  }
  Span hull(Span A, Span Other) {
    return {B.min(A.Begin, Other.Begin), B.max(A.End, Other.End)};
  }
  Span clip(Span A, Span To) {
    return {B.max(A.Begin, To.Begin), B.min(A.End, To.End)};
  }
  Value *covers(Span A, Span Inner) {
    return B.CreateOr(isEmpty(Inner),
                      B.CreateAnd(B.CreateICmpSLE(A.Begin, Inner.Begin),
                                  B.CreateICmpSGE(A.End, Inner.End)));
  }

  /// The block from which \p Stores, all of one address, together cover every
  /// path; or null.
  BasicBlock *findCommonStart(ArrayRef<const Access *> Stores) const {
    const FunctionAnalyses &Flow = S.Counters.Flow;
    BasicBlock *Start = Stores.front()->I->getParent();
    SmallPtrSet<BasicBlock *, 4> Blocks;
    for (const Access *Store : Stores) {
      Blocks.insert(Store->I->getParent());
      Start = Flow.DT.findNearestCommonDominator(Start, Store->I->getParent());
    }
    const DomTreeNode *End = Flow.PDT[Start]->getIDom();
    if (Blocks.contains(Start) || !End || !End->getBlock() ||
        any_of(Blocks,
               [&](BasicBlock *In) {
                 return Flow.LI.getLoopFor(In) != Flow.LI.getLoopFor(Start);
               }) ||
        isPotentiallyReachable(Start, End->getBlock(), &Blocks))
      return nullptr;
    return Start;
  }

  /// The block whose domain \p A may claim.
  BasicBlock *homeOf(const Access &A) const {
    ScalarEvolution &SE = S.Counters.Flow.SE;
    SmallVector<const Access *> Twins;
    for (const Access &Other : P.Accesses)
      if (A.Writes && Other.Writes && Other.Size == A.Size &&
          SE.getSCEV(Other.Pointer) == SE.getSCEV(A.Pointer))
        Twins.push_back(&Other);
    BasicBlock *Start = Twins.size() > 1 ? findCommonStart(Twins) : nullptr;
    return Start ? Start : A.I->getParent();
  }

  /// Extends \p T by \p Next if that adjoins or overlaps it.
  bool absorb(Touch &T, const Touch &Next) const {
    ScalarEvolution &SE = S.Counters.Flow.SE;
    auto *Size = dyn_cast<ConstantInt>(T.Size),
         *More = dyn_cast<ConstantInt>(Next.Size);
    if (T.Block != Next.Block || T.Reads != Next.Reads ||
        T.Writes != Next.Writes || !Size || !More)
      return false;
    auto *Apart = dyn_cast<SCEVConstant>(
        SE.getMinusSCEV(SE.getSCEV(Next.Pointer), SE.getSCEV(T.Pointer)));
    if (!Apart || Apart->getAPInt().getSignificantBits() > 40)
      return false;
    int64_t Begin = Apart->getAPInt().getSExtValue() + Next.Begin,
            End = Begin + More->getSExtValue();
    int64_t OldEnd = T.Begin + Size->getSExtValue();
    // Only the ends of what is read matter, so gaps do no harm there.
    if (T.Writes && (Begin > OldEnd || End < T.Begin))
      return false;
    T.Begin = std::min(T.Begin, Begin);
    T.Size = B.number(std::max(OldEnd, End) - T.Begin);
    return true;
  }

  SmallVector<Touch> gatherTouches() const {
    SmallVector<Touch> Touches;
    for (const Access &A : P.Accesses) {
      Touch Next{homeOf(A), A.Pointer, 0, A.Size, A.Reads, A.Writes};
      // What has grown may now reach others.
      for (bool Grew = true; Grew;) {
        auto *Near =
            find_if(Touches, [&](const Touch &T) { return absorb(Next, T); });
        Grew = Near != Touches.end();
        if (Grew)
          Touches.erase(Near);
      }
      Touches.push_back(Next);
    }
    return Touches;
  }

  /// Whether the accesses at \p Offset, of \p Size bytes, leave no gap in \p
  /// Whole.
  Value *isDense(const Domain &D, const Form &Offset, Value *Size, Span Whole) {
    SmallVector<std::pair<Value *, Value *>> Steps;
    for (auto [Number, Factor] : Offset.Factors) {
      const Atom &A = D.atoms()[Number];
      if (!A.Upper.empty())
        return B.getFalse();
      Value *Stride = B.max(Factor, B.CreateNeg(Factor));
      Steps.emplace_back(
          Stride,
          B.CreateMul(Stride, B.CreateSub(A.Limits.Most, A.Limits.Least)));
    }
    // A direction extends the solid part if its stride is no longer than that.
    Value *Solid = Size;
    for (size_t Round = 0; Round < Steps.size(); ++Round) {
      Value *Grown = Size;
      for (auto [Stride, Reach] : Steps)
        Grown =
            B.CreateAdd(Grown, B.CreateSelect(B.CreateICmpSLE(Stride, Solid),
                                              Reach, B.number(0)));
      Solid = Grown;
    }
    return B.CreateICmpEQ(Solid, B.CreateSub(Whole.End, Whole.Begin));
  }

  void add(const Touch &T) {
    Domain &D =
        Domains.try_emplace(T.Block, S, *T.Block, P.Source).first->second;
    Form Offset =
        B.addWrapping(D.formOf(T.Pointer), D.formOf(P.Source), B.number(-1));
    Offset = B.add(Offset, T.Begin);
    Form Size = D.exactFormOf(T.Size, /*Signed=*/false);
    Extreme First = D.atoms().least(Offset),
            End = D.atoms().most(B.add(Offset, Size, B.number(1)));

    Value *Known = B.all({First.Valid, First.Tame, End.Valid, End.Tame,
                          B.CreateICmpSGT(First.Number, B.number(-MaxBytes)),
                          B.CreateICmpSLT(End.Number, B.number(MaxBytes))});
    Bounded = B.CreateAnd(Bounded, B.CreateOr(Known, B.CreateNot(D.mayRun())));
    IsWild |= Known == B.getFalse();
    Span Reached = {First.Number, End.Number};
    Reached = choose(B.all({Known, D.mayRun(), B.CreateNot(isEmpty(Reached))}),
                     Reached, empty());
    bool IsTight = D.atoms().isTight(Offset) && Size.Factors.empty();
    Span Sure =
        choose(IsTight ? D.isCertain() : B.getFalse(), Reached, empty());
    if (T.Reads) {
      Read = hull(Read, Reached);
      SurelyRead = hull(SurelyRead, Sure);
    }
    if (T.Writes) {
      Written = hull(Written, Reached);
      SurelyWritten = hull(SurelyWritten, Sure);
      if (IsTight)
        Filled = choose(B.CreateAnd(isDense(D, Offset, Size.Constant, Sure),
                                    covers(Sure, Filled)),
                        Sure, Filled);
    }
  }

  Value *flag(Value *Condition, GfxArgFlags Flag) {
    return B.CreateSelect(Condition, B.number(Flag), B.number(0));
  }

  /// An empty span must stay empty when the pointer is added to it.
  Span tidy(Span A) {
    return choose(isEmpty(A), {B.number(0), B.number(0)}, A);
  }

public:
  FootprintFinder(Scene &S, const Parameter &P) : S(S), B(S.B), P(P) {}

  Footprint run() {
    // Comparing every access with every other takes quadratic time.
    constexpr size_t MaxAccesses = 512;
    if (P.Escapes || P.Accesses.size() > MaxAccesses)
      Bounded = B.getFalse();
    else
      for (const Touch &T : gatherTouches())
        add(T);

    Value *IsExact = B.all(
        {Bounded, covers(SurelyRead, Read), covers(SurelyWritten, Written)});
    Value *IsOverwritten = B.all(
        {Bounded, B.CreateNot(isEmpty(Written)), covers(Filled, Written)});
    ArgFields Inferred = {flag(Bounded, GFX_ARG_BOUNDED), tidy(Read),
                          tidy(Written)};
    Span Object = hull(SurelyRead, SurelyWritten);
    if (uint64_t Size = variableSize(S.C, P.Source)) {
      Span Whole = Object = {B.number(0), B.number(Size)};
      auto Confine = [&](Span &A, GfxParamFlags Use) {
        A = choose(Bounded, clip(A, Whole),
                   P.Description.Flags & Use ? Whole : empty());
      };
      Confine(Read, GFX_PARAM_READ);
      Confine(Written, GFX_PARAM_WRITTEN);
      Bounded = B.getTrue();
      IsWild = false;
    } else if (auto *Capture = dyn_cast<Argument>(P.Source);
               Capture && Capture->getDereferenceableBytes()) {
      Object = hull(
          Object, {B.number(0), B.number(Capture->getDereferenceableBytes())});
    }
    Value *IsValid = B.CreateAnd(Bounded, covers(Object, hull(Read, Written)));
    Value *Flags =
        B.CreateOr({flag(Bounded, GFX_ARG_BOUNDED),
                    flag(IsValid, GFX_ARG_VALID), flag(IsExact, GFX_ARG_EXACT),
                    flag(IsOverwritten, GFX_ARG_OVERWRITTEN)});
    return {{Flags, tidy(Read), tidy(Written)}, IsWild, Inferred};
  }
};

} // namespace

SmallVector<Footprint, 0> findFootprints(const Clone &C,
                                         ArrayRef<Parameter> Parameters,
                                         PrepareBuilder &Prepare) {
  Inductions Counters(C.function());
  Invariants Invariant(C.function());
  Evaluator Evaluate = Prepare.evaluator(Invariant);
  Arithmetic B(*Prepare.builder().GetInsertBlock());
  Scene S{C, Counters, Invariant, Evaluate, B};
  for (unsigned D = 0; D < C.rank(); ++D) {
    auto [First, Last] = Prepare.indices(D);
    S.Indices.push_back({First, Last});
  }

  SmallVector<Footprint, 0> Found;
  for (const Parameter &P : Parameters) {
    Footprint &Own = Found.emplace_back();
    if (P.Description.Kind == GFX_PARAM_POINTER)
      Own = FootprintFinder(S, P).run();
    else if (P.Description.Kind == GFX_PARAM_REDUCTION)
      Own.Fields.Written = {B.number(0),
                            Evaluate.get(cast<User>(P.Source)->getOperand(4))};
  }
  return Found;
}

} // namespace gfx
