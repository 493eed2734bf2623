#include "passes/footprint/Footprints.h"
#include "passes/clone/Placeholders.h"
#include "passes/footprint/Domain.h"
#include "passes/footprint/Independence.h"
#include "passes/footprint/Touches.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gfx {

cl::opt<unsigned> MaxSpanSteps(
    "gfx-max-span-steps", cl::init(200'000),
    cl::desc("The most steps that inferring a loop's spans takes"));

namespace {

/// No array is larger, so a wider span comes from arithmetic gone wild.
constexpr int64_t MaxBytes = int64_t(1) << 46;

/// The size of the variable that \p Pointer is the address of, or 0.
uint64_t variableSize(const Clone &C, Value *Pointer) {
  if (placeholderKind(Pointer) == Placeholder::Alias)
    Pointer = cast<User>(Pointer)->getOperand(0);
  Pointer = C.outside(Pointer);
  auto *Arg = dyn_cast<Argument>(Pointer);
  if (!isa<AllocaInst, GlobalVariable>(Pointer) &&
      !(Arg && (Arg->hasByValAttr() || Arg->hasStructRetAttr())))
    return 0;
  bool CanBeNull, CanBeFreed;
  return Pointer->getPointerDereferenceableBytes(C.function().getDataLayout(),
                                                 CanBeNull, CanBeFreed);
}

/// Whether \p Pointer is worked out from the loops' indices alone, though data
/// may choose among such addresses.
bool followsIndices(Value *Pointer, const Scene &S) {
  SetVector<Value *> Parts;
  Parts.insert(Pointer);
  for (unsigned Index = 0; Index < Parts.size(); ++Index) {
    auto *I = dyn_cast<Instruction>(Parts[Index]);
    if (!I || S.Invariant.contains(I) || I->getType()->isIntegerTy(1))
      continue;
    if (!I->getType()->isIntOrPtrTy() || I->mayReadFromMemory())
      return false;
    const LoopInfo &Loops = S.Counters.Flow.LI;
    if (isa<PHINode>(I) && Loops.isLoopHeader(I->getParent())) {
      Value *Trips =
          S.Counters.repeatsOf(Loops.getLoopFor(I->getParent())).Most;
      if (!Trips)
        return false;
      Parts.insert(Trips);
    }
    Parts.insert(I->op_begin(), I->op_end());
  }
  return true;
}

/// How many heavy values the analysis of one address may look into.
constexpr int FuelForAddress = 64;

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
  /// For an accumulator: where it goes, but for data that may lead into it.
  Span Foreseen = empty();
  Value *Bounded = B.getTrue();
  SmallVector<std::pair<Independence::Reach, Span>, 0> Reaches;
  bool IsWild = false, IsTooLarge = false;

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
    S.Fuel = FuelForAddress;
    Form Offset =
        B.addWrapping(D.formOf(T.Pointer), D.formOf(P.Source), B.number(-1));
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
    Reaches.push_back({{&D, Offset, Size, nullptr}, Reached});
    bool IsTight = D.atoms().isTight(Offset) && Size.Factors.empty();
    Span Sure =
        choose(IsTight ? D.isCertain() : B.getFalse(), Reached, empty());
    if (P.Description.Kind == GFX_PARAM_REDUCTION) {
      Value *Misses = isEmpty(clip(Reached, ownSection()));
      Foreseen = hull(Foreseen, followsIndices(T.Pointer, S)
                                    ? Reached
                                    : choose(Misses, Reached, Sure));
    }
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

  void addAll() {
    if (!P.Escapes)
      for (const Touch &T : gatherTouches(P.Accesses, S.Counters.Flow)) {
        IsTooLarge = S.Steps > MaxSpanSteps;
        if (IsTooLarge)
          break;
        add(T);
      }
    if (P.Escapes || IsTooLarge)
      Bounded = B.getFalse();
  }

  /// The bytes of the variable that \p Accumulator stands for, from P's.
  Span sectionOf(Value *Accumulator) {
    auto Operand = [&](Value *Call, unsigned Index) {
      return S.Evaluate.get(cast<User>(Call)->getOperand(Index));
    };
    Value *Begin = B.CreatePtrDiff(B.getInt8Ty(), Operand(Accumulator, 0),
                                   Operand(P.Source, 0));
    return {Begin, B.CreateAdd(Begin, Operand(Accumulator, 4))};
  }

  Span ownSection() { return {B.number(0), sectionOf(P.Source).End}; }

public:
  FootprintFinder(Scene &S, const Parameter &P) : S(S), B(S.B), P(P) {}

  /// For an accumulator. An index that comes from data is trusted to stay in
  /// its section, unless it could as well be in another.
  Footprint checkSection(ArrayRef<Parameter> All) {
    auto BaseOf = [](const Parameter &Each) {
      return stripSteps(cast<User>(Each.Source)->getOperand(0));
    };
    Span Own = ownSection();
    Footprint Result{{nullptr, {}, Own}, false, {}};
    if (Own.End == B.number(variableSize(S.C, BaseOf(P))))
      return Result;
    addAll();
    Result.Strays = B.CreateNot(covers(Own, Foreseen));
    for (const Parameter &Other : All)
      if (&Other != &P && Other.Description.Kind == GFX_PARAM_REDUCTION &&
          BaseOf(Other) == BaseOf(P)) {
        Span Both = clip(hull(Read, Written), sectionOf(Other.Source));
        Result.Strays = B.CreateOr(
            Result.Strays, B.CreateNot(B.CreateAnd(Bounded, isEmpty(Both))));
      }
    return Result;
  }

  /// Null if it is only read, or only updated atomically.
  Value *findSharing() {
    if (!(P.Description.Flags & GFX_PARAM_WRITTEN) ||
        (!P.Escapes &&
         all_of(P.Accesses, [](const Access &A) { return A.I->isAtomic(); })))
      return nullptr;
    SmallVector<Independence::Reach, 0> All;
    for (const auto &[Each, Bytes] : Reaches)
      All.emplace_back(Each).Counts =
          B.CreateNot(isEmpty(clip(Bytes, Written)));
    return B.CreateNot(
        B.CreateAnd(Bounded, Independence(B, S.Indices[0]).prove(All)));
  }

  Footprint run(bool WithProof) {
    addAll();
    Value *IsShared = WithProof ? findSharing() : nullptr;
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
      IsWild = IsTooLarge = false;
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
    Value *Whole = B.CreateSelect(
        IsValid, B.number(0),
        B.min(B.max(Object.End, B.number(0)), B.number(INT32_MAX)));
    Flags = B.CreateOr(Flags, B.CreateShl(Whole, GFX_ARG_OBJECT_SHIFT));
    return {{Flags, tidy(Read), tidy(Written)},
            IsWild,
            Inferred,
            IsTooLarge,
            nullptr,
            IsShared};
  }
};

} // namespace

SmallVector<Footprint, 0> findFootprints(const Clone &C,
                                         ArrayRef<Parameter> Parameters,
                                         PrepareBuilder &Prepare,
                                         bool WithProof) {
  Inductions Counters(C.function());
  Invariants Invariant(C.function());
  Evaluator Evaluate = Prepare.evaluator(Invariant);
  Arithmetic B(*Prepare.builder().GetInsertBlock());
  Scene S{C, Counters, Invariant, Evaluate, B};
  S.weigh();
  for (unsigned D = 0; D < C.rank(); ++D) {
    auto [First, Last] = Prepare.indices(D);
    S.Indices.push_back({First, Last});
  }

  if (C.isTeam())
    S.Indices.push_back(
        {B.number(0), B.CreateSub(Evaluate.get(C.teamSize()), B.number(1))});

  SmallVector<Footprint, 0> Found;
  for (const Parameter &P : Parameters) {
    Footprint &Own = Found.emplace_back();
    if (P.Description.Kind == GFX_PARAM_POINTER)
      Own = FootprintFinder(S, P).run(WithProof);
    else if (P.Description.Kind == GFX_PARAM_REDUCTION)
      Own = FootprintFinder(S, P).checkSection(Parameters);
  }
  return Found;
}

} // namespace gfx
