#include "passes/variables/Variables.h"
#include "passes/clone/Accesses.h"
#include "passes/loops/Marks.h"
#include "passes/variables/Declarations.h"
#include "passes/variables/Sections.h"
#include "passes/variables/Sharing.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

/// The array that \p Step subscripts, if that is at a fixed address.
std::optional<Location> subscriptedArray(GetElementPtrInst &Step,
                                         const Invariants &Invariant) {
  Type *Array = Step.getSourceElementType();
  const DataLayout &Layout = Step.getDataLayout();
  // A trailing array of one element or none may really be longer.
  if (!Array->isArrayTy() || Array->getArrayNumElements() <= 1 ||
      !match(Step.getOperand(1), m_Zero()) ||
      !Invariant.contains(Step.getPointerOperand()))
    return std::nullopt;
  return Location::at(Step.getPointerOperand(), Layout.getTypeAllocSize(Array),
                      Layout);
}

/// Whether unoptimised code puts the address of a variable into \p Table.
bool holdsVariables(Value &Table) {
  auto *Global = dyn_cast<GlobalVariable>(&Table);
  if (Global && Global->hasInitializer() &&
      any_of(Global->getInitializer()->operands(), IsaPred<GlobalVariable>))
    return true;
  return isa<AllocaInst, GlobalVariable, GEPOperator>(Table) &&
         any_of(Table.users(), [&](User *U) {
           if (auto *Copy = dyn_cast<MemTransferInst>(U))
             return isa<GlobalVariable>(Copy->getRawSource()) &&
                    Copy->getRawSource() != &Table &&
                    !isa<GlobalVariable>(Table) &&
                    holdsVariables(*Copy->getRawSource());
           if (isa<StoreInst>(U))
             return U->getOperand(1) == &Table &&
                    isa<AllocaInst, GlobalVariable>(U->getOperand(0));
           return isa<GEPOperator>(U) && holdsVariables(*U);
         });
}

bool isPlainWrite(const Access &A) {
  return A.Writes && !A.I->isAtomic() && !all_of(A.Roots, isLocal);
}

/// Fixed bytes that the loop writes.
struct Candidate {
  Location Where;
  const Access *Write;
  ScalarAccesses Accesses;
  /// All accesses are plain, and agree on the bytes and their type.
  bool IsScalar = true;
  const Declaration *Declared = nullptr;
};

class VariableFinder {
  const Clone &C;
  const bool IsOpenMP;
  Function &F;
  IRBuilder<> B;
  Declarations Declared;
  Invariants Invariant;
  SmallVector<Access, 0> Accesses;
  SmallVector<Candidate, 0> Candidates;
  Variables Result;

  void depend(const Twine &Reason, const Instruction &Cause,
              const Twine &Note) {
    if (!Result.Dependence)
      Result.Dependence = {Reason.str(), Place::of(Cause), Note.str()};
  }

  void dependOnShared(const Access &Write) {
    depend("its iterations share " + quoted(Write.Pointer) +
               ", which is neither a reduction nor private",
           *Write.I,
           "it is written here; declare it inside the loop, or name it in "
           "'#pragma simd reduction' or 'private'");
  }

  Candidate gather(const Access &Write) const {
    Candidate New{*Write.Fixed, &Write, {}};
    for (const Access &A : Accesses)
      if (A.Fixed && A.Fixed->overlaps(New.Where)) {
        New.Accesses.push_back(A.I);
        New.IsScalar = New.IsScalar && isPlain(*A.I) && isPlain(*Write.I) &&
                       A.Fixed == New.Where &&
                       getLoadStoreType(A.I) == getLoadStoreType(Write.I);
      }
    return New;
  }

  void findCandidates() {
    for (const Access &A : Accesses)
      if (isPlainWrite(A) && A.Fixed &&
          none_of(Candidates, [&](const Candidate &Known) {
            return Known.Where.overlaps(*A.Fixed);
          }))
        Candidates.push_back(gather(A));
  }

  /// ++*table[k], where the code before the loop has table = {&x, &y}.
  bool isFromOuterTable(const Access &Write) const {
    auto *Entry =
        dyn_cast<LoadInst>(Write.Pointer->stripInBoundsConstantOffsets());
    return Entry &&
           holdsVariables(*C.outside(stripSteps(Entry->getOperand(0))));
  }

  /// ++*(c ? &x : &y), unless x and y are declared.
  void checkChoice(const Access &Write) {
    if (Invariant.contains(Write.Pointer) || runInOneIteration(Write.I) ||
        all_of(Write.Roots, [&](Value *Root) {
          return isLocal(Root) || any_of(Result.Found, [&](const Variable &V) {
                   return V.Base == Root;
                 });
        }))
      return;
    FixedChoices Fixed = findFixedChoices(
        Write.Pointer, [&](Value *V) { return Invariant.contains(V); });
    if (Fixed == FixedChoices::All ||
        ((Fixed == FixedChoices::Some || isFromOuterTable(Write)) &&
         isUpdate(Write, Accesses)))
      depend("its iterations share the variables that a pointer chooses among",
             *Write.I,
             "one is written here; update each by its own name, or name them "
             "in '#pragma simd reduction'");
  }

  /// Whether the loop uses \p Scalar's base for nothing else.
  static bool ownsBase(const Candidate &Scalar) {
    return all_of(Scalar.Where.Base->uses(), [&](Use &U) {
      auto *I = cast<Instruction>(U.getUser());
      return asCallTo(I, marker::Variable) ||
             (is_contained(Scalar.Accesses, I) &&
              !(isa<StoreInst>(I) && U.getOperandNo() == 0));
    });
  }

  /// The candidate that is all of \p D and all that leads into it, or null.
  Candidate *findScalar(const Declaration &D) {
    auto *Offset = dyn_cast<ConstantInt>(D.Section.Offset);
    auto *Size = dyn_cast<ConstantInt>(D.Section.Size);
    if (!Offset || !Size || !D.IsOneElement)
      return nullptr;
    Location Where{D.Section.Base, Offset->getSExtValue(),
                   Size->getSExtValue()};
    auto *Found = find_if(Candidates, [&](const Candidate &Known) {
      return Known.Where == Where && Known.IsScalar &&
             (D.IsMember || all_of(D.Section.Uses, [&](Use *U) {
                return is_contained(Known.Accesses, U->getUser());
              }));
    });
    return Found == Candidates.end() ? nullptr : Found;
  }

  /// Makes variables of the declared sections, and notes the declared scalars.
  void applyDeclarations() {
    SmallPtrSet<User *, 16> InSections;
    for (const Declaration &D : Declared.All) {
      if (Candidate *Scalar = findScalar(D)) {
        Scalar->Declared = Scalar->Declared ? Scalar->Declared : &D;
      } else if (!D.Section.Uses.empty()) {
        Result.Found.push_back(Declared.asSection(D));
        for (Use *U : D.Section.Uses) {
          InSections.insert(U->getUser());
          if (!Declared.covers(*cast<Instruction>(U->getUser()), D))
            depend("its iterations share " + quoted(D.Section.Base) +
                       ", which only an inner loop declares",
                   *cast<Instruction>(U->getUser()),
                   "it is used here; declare it for the outer loop too");
        }
      }
    }
    erase_if(Candidates, [&](const Candidate &Known) {
      return any_of(Known.Accesses,
                    [&](Instruction *I) { return InSections.contains(I); });
    });
  }

  /// Whether all iterations that write \p Shared write one and the same value.
  bool isFlag(const Candidate &Shared) const {
    Value *Only = Shared.Write->I->getOperand(0);
    return Invariant.contains(Only) &&
           all_of(Shared.Accesses, [&](Instruction *I) {
             return isa<LoadInst>(I) || I->getOperand(0) == Only;
           });
  }

  /// Whether an address that varies may lead from \p Scalar's object to it.
  bool isAlsoReachedIndirectly(const Candidate &Scalar) const {
    return any_of(Accesses, [&](const Access &A) {
      if (A.Fixed || !is_contained(A.Roots, Scalar.Write->Roots.front()))
        return false;
      for (Value *V = A.Pointer; auto *Step = dyn_cast<GetElementPtrInst>(V);
           V = Step->getPointerOperand())
        if (std::optional<Location> Array = subscriptedArray(*Step, Invariant))
          return Array->Base != Scalar.Where.Base ||
                 Array->overlaps(Scalar.Where);
      return true;
    });
  }

  /// Whether nothing runs in parallel, as in a target region that is no loop.
  bool isSingleThreaded() const {
    auto *Count = dyn_cast<ConstantInt>(C.loop().count());
    return Count && Count->isOne() && C.rank() == 1 && !hasMarkedLoop(F);
  }

  bool runInOneIteration(ArrayRef<Instruction *> Group) const {
    auto IsFixed = [&](Value *V) { return Invariant.contains(V); };
    return isSingleThreaded() || all_of(seq(C.rank()), [&](unsigned D) {
             return gfx::runInOneIteration(Group, C.index(D), IsFixed,
                                           Invariant.dominators());
           });
  }

  /// Whether atomic operations govern \p Shared. A plain store may release a
  /// lock, but a plain update would lose what they did.
  static bool isAtomic(const Candidate &Shared) {
    return any_of(Shared.Accesses, std::mem_fn(&Instruction::isAtomic)) &&
           none_of(Shared.Accesses, [](Instruction *I) {
             return isa<StoreInst>(I) && !I->isAtomic() &&
                    !isa<Constant>(I->getOperand(0));
           });
  }

  void leaveShared(const Candidate &Shared) {
    if (isFlag(Shared) && guardsOnlyItself(Shared.Accesses))
      return;
    if (any_of(Shared.Accesses, IsaPred<LoadInst>))
      return dependOnShared(*Shared.Write);
    // An array's element is for the user to keep free of races.
    Value *Whole = C.outside(Shared.Where.Base);
    auto *Local = dyn_cast<AllocaInst>(Whole);
    auto *Global = dyn_cast<GlobalVariable>(Whole);
    if (!(Local && Local->getAllocatedType()->isSingleValueType()) &&
        !(Global && Global->getValueType()->isSingleValueType()))
      return;
    Result.Doubts.push_back(
        {"if more than one iteration writes " + quoted(Shared.Write->Pointer) +
             ", it may keep any of their values",
         Place::of(*Shared.Write->I), "it is written here"});
  }

  /// What the body is seen to do counts for more than what is declared.
  void classify(const Candidate &Scalar, std::optional<Update> Found) {
    // An inner loop may declare a reduction that each iteration starts afresh.
    bool IsLast = Found && Found->Op == GFX_OP_LAST;
    bool IsField = Found && Found->Op == GFX_OP_RECORD;
    if (const Declaration *D = Scalar.Declared; D && !IsLast && !IsField) {
      bool IsPrivate = D->Section.Op == GFX_OP_PRIVATE;
      bool IsTrusted = all_of(Scalar.Accesses, [&](Instruction *I) {
        return Declared.covers(*I, *D);
      });
      // OpenMP combines a flag with the variable's first value.
      const bool Combines =
          IsOpenMP && isFlag(Scalar) && isOnlyStored(Scalar.Accesses);
      // Each thread that sets it would add 1, and a device has thousands.
      if (Combines && D->Section.Op == GFX_OP_ADD && Found &&
          Found->Op == GFX_OP_LOGICAL_OR && Scalar.Where.Size > 1)
        Found->Seed = GFX_SEED_ZERO;
      else if (IsTrusted &&
               (IsPrivate || Combines || (!Found && !isFlag(Scalar))))
        Found = trust(*D, Scalar.Accesses);
    }
    if (IsLast && isAlsoReachedIndirectly(Scalar)) {
      if (!isFlag(Scalar))
        dependOnShared(*Scalar.Write);
      return;
    }
    if (!Found)
      return leaveShared(Scalar);

    auto *Capture = dyn_cast<Argument>(Scalar.Where.Base);
    bool Replaceable = Capture && ownsBase(Scalar);
    bool IsUnreachable =
        Replaceable && (Scalar.Declared || Capture->hasNoAliasAttr());
    auto Opaque = find_if(instructions(F), isOpaqueCall);
    if (!IsUnreachable && Opaque != inst_end(F))
      depend("its iterations share " + quoted(Scalar.Write->Pointer) +
                 " with code that cannot be seen",
             *Opaque, "this call may use it; work on a local variable instead");
    Result.Found.push_back({Scalar.Where.Base, B.getInt64(Scalar.Where.Offset),
                            B.getInt64(Scalar.Where.Size), Found->Op,
                            Found->Type, Found->Seed, Scalar.Accesses});
    Result.Found.back().Replaceable = Replaceable && !IsField;
    Result.Found.back().IsInferred = !Scalar.Declared;
  }

  bool canHold(const Contest &Found) const {
    auto Members = map_range(
        Found.Members, [&](unsigned Number) { return &Candidates[Number]; });
    auto IsPrivate = [](const Candidate *Member) {
      return Member->Declared && Member->Declared->Section.Op == GFX_OP_PRIVATE;
    };
    // Where a tie wins, only a store shows that an iteration has.
    return none_of(Members, IsPrivate) &&
           (CmpInst::isStrictPredicate(Found.Wins) ||
            any_of(Members, [](const Candidate *Member) {
              return isOnlyStored(Member->Accesses);
            }));
  }

  void classifyAll() {
    SmallVector<ScalarAccesses> Scalars;
    for (const Candidate &Scalar : Candidates)
      Scalars.push_back(Scalar.Accesses);
    SmallVector<std::optional<Update>> Updates =
        classifyUpdates(F, Scalars, &Result.Contests);
    erase_if(Result.Contests,
             [&](const Contest &Found) { return !canHold(Found); });
    SmallVector<bool> IsField(Candidates.size());
    for (Contest &Found : Result.Contests)
      for (unsigned &Number : Found.Members) {
        IsField[Number] = true;
        classify(Candidates[Number], Update{GFX_OP_RECORD, GFX_TYPE_OTHER});
        Number = Result.Found.size() - 1;
      }
    for (auto [Scalar, Found, IsDone] : zip(Candidates, Updates, IsField))
      if (!IsDone)
        classify(Scalar, Found);
  }

  /// \p Parts as one section, if they are alike and all that their base is for.
  std::optional<Variable> join(SmallVector<const Variable *> Parts) {
    auto Number = [](Value *V) { return cast<ConstantInt>(V)->getSExtValue(); };
    sort(Parts, [&](const Variable *Left, const Variable *Right) {
      return Number(Left->Offset) < Number(Right->Offset);
    });
    Variable Whole = *Parts.front();
    int64_t Size = 0;
    for (const Variable *Part : Parts) {
      if (Part->Op != Whole.Op || Part->Type != Whole.Type ||
          Part->Seed != Whole.Seed ||
          Number(Part->Offset) != Number(Whole.Offset) + Size)
        return std::nullopt;
      Size += Number(Part->Size);
      for (Instruction *I : Part->Accesses)
        Whole.Uses.push_back(&I->getOperandUse(isa<StoreInst>(I)));
    }
    SmallVector<Use *, 0> All = usesThrough(F, Whole.Base);
    if (!std::ranges::is_permutation(All, Whole.Uses))
      return std::nullopt;
    Whole.Size = B.getInt64(Size);
    Whole.Accesses.clear();
    Whole.IsAlone = Whole.Replaceable = true;
    return Whole;
  }

  /// The host version can have a copy of a complex sum only as a whole. That is
  /// slower on a GPU, but else no loop that follows pointers could run there.
  void joinNeighbours() {
    MapVector<Value *, SmallVector<const Variable *>> ByBase;
    for (const Variable &V : Result.Found)
      if (isa<Argument>(V.Base) && !V.Accesses.empty() && V.Op >= GFX_OP_ADD)
        ByBase[V.Base].push_back(&V);
    SmallVector<Variable, 0> Joined;
    for (const auto &[Base, Parts] : ByBase)
      if (auto Whole = Parts.size() > 1 ? join(Parts) : std::nullopt)
        Joined.push_back(*Whole);
    for (const Variable &Whole : Joined) {
      erase_if(Result.Found,
               [&](const Variable &V) { return V.Base == Whole.Base; });
      Result.Found.push_back(Whole);
    }
  }

public:
  VariableFinder(const Clone &C, bool IsOpenMP)
      : C(C), IsOpenMP(IsOpenMP), F(C.function()),
        B(F.getEntryBlock().getTerminator()), Declared(F), Invariant(F),
        Accesses(findAccesses(F, Invariant)) {}

  Variables run() {
    Result.Dependence = Declared.Fault;
    findCandidates();
    applyDeclarations();
    for (const Access &Write : make_filter_range(Accesses, isPlainWrite))
      checkChoice(Write);

    erase_if(Candidates, [&](const Candidate &Known) {
      if (Known.Declared)
        return false;
      if (isAtomic(Known) || runInOneIteration(Known.Accesses))
        return true;
      if (!Known.IsScalar)
        dependOnShared(*Known.Write);
      return !Known.IsScalar;
    });

    classifyAll();
    if (Result.Contests.empty() && any_of(Accesses, [](const Access &A) {
          return any_of(A.Roots, IsaPred<LoadInst>);
        }))
      joinNeighbours();
    return std::move(Result);
  }
};

} // namespace

Variables findVariables(const Clone &C, bool IsOpenMP) {
  return VariableFinder(C, IsOpenMP).run();
}

std::optional<Problem> findOrderedSum(const Variables &Shared) {
  auto MayReorder = [](Instruction *I) {
    auto *Update = dyn_cast<FPMathOperator>(I->getOperand(0));
    return isa<StoreInst>(I) && Update && Update->hasAllowReassoc();
  };
  for (const Variable &V : Shared.Found)
    if (V.IsInferred && is_contained({GFX_OP_ADD, GFX_OP_MUL}, V.Op) &&
        is_contained({GFX_TYPE_F32, GFX_TYPE_F64}, V.Type) &&
        none_of(V.Accesses, MayReorder))
      return Problem{"another order would round " + quoted(V.Base) +
                         " differently; name it in a 'reduction' clause",
                     {},
                     {}};
  return std::nullopt;
}

} // namespace gfx
