//===- Variables.cpp - Finds a loop's reductions and private variables ----===//

#include "passes/kernel/Variables.h"
#include "passes/kernel/Accesses.h"
#include "passes/kernel/Guards.h"
#include "passes/kernel/Placeholders.h"
#include "passes/loops/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

bool isPlain(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
}

bool needsMemory(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && (isa<PHINode>(I) || placeholderKind(I) != Placeholder::None ||
               any_of(I->operands(), needsMemory));
}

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

/// Fixed bytes that the loop writes.
struct Candidate {
  Location Where;
  const Access *Write;
  ScalarAccesses Accesses;
  /// All accesses are plain, and agree on the bytes and their type.
  bool IsScalar = true;
  CallBase *Declaration = nullptr;
};

class VariableFinder {
  const Clone &C;
  Function &F;
  IRBuilder<> B;
  Invariants Invariant;
  SmallVector<Access, 0> Accesses;
  SmallVector<Candidate, 0> Candidates;
  Variables Result;

  void depend(const Twine &Reason, const Instruction &Cause,
              const Twine &Note) {
    if (!Result.Dependence)
      Result.Dependence = {Reason.str(), Place::of(Cause), Note.str()};
  }

  static std::string quoted(Value *Address) {
    std::string Name = sourceName(*Address);
    return Address->hasName() ? "'" + Name + "'" : Name;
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

  /// (c ? x : y) = ...
  bool choosesAmongFixed(Value *Pointer) const {
    if (!isa<PHINode, SelectInst>(Pointer))
      return false;
    return all_of(cast<User>(Pointer)->operands(), [&](Value *V) {
      return !V->getType()->isPointerTy() || Invariant.contains(V);
    });
  }

  void findCandidates() {
    for (const Access &A : Accesses) {
      if (!A.Writes || A.I->isAtomic() || all_of(A.Roots, isLocal))
        continue;
      if (!A.Fixed) {
        if (choosesAmongFixed(A.Pointer))
          dependOnShared(A);
      } else if (none_of(Candidates, [&](const Candidate &Known) {
                   return Known.Where.overlaps(*A.Fixed);
                 })) {
        Candidates.push_back(gather(A));
      }
    }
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

  Candidate *findDeclaredScalar(CallBase &Marker) {
    auto *Size =
        dyn_cast<ConstantInt>(Marker.getArgOperand(marker::VariableSize));
    if (!Size ||
        !match(Marker.getArgOperand(marker::VariableFirst), m_Zero()) ||
        !match(Marker.getArgOperand(marker::VariableCount), m_One()))
      return nullptr;
    Location Where = Location::at(Marker.getArgOperand(marker::VariableBase),
                                  Size->getSExtValue(), F.getDataLayout());
    for (Candidate &Known : Candidates)
      if (Known.Where == Where && Known.IsScalar &&
          (Marker.hasFnAttr(marker::MemberAttribute) || ownsBase(Known)))
        return &Known;
    return nullptr;
  }

  void declareArray(CallBase &Marker) {
    Value *Base = Marker.getArgOperand(marker::VariableBase);
    if (any_of(Result.Found, [&](Variable &V) { return V.Base == Base; }))
      return;
    Evaluator Ahead(Invariant, B);
    auto Bytes = [&](unsigned Operand) {
      Value *Product =
          B.CreateMul(Ahead.get(Marker.getArgOperand(Operand)),
                      Ahead.get(Marker.getArgOperand(marker::VariableSize)));
      Invariant.insert(Product);
      return Product;
    };
    Value *Offset = Bytes(marker::VariableFirst);
    Result.Found.push_back(
        {Base,
         Offset,
         Bytes(marker::VariableCount),
         GfxOp(constantOperand(&Marker, marker::VariableOp)),
         GfxType(constantOperand(&Marker, marker::VariableType)),
         {},
         isa<Argument>(Base) && !needsMemory(Offset)});
    erase_if(Candidates, [&](const Candidate &Known) {
      return Known.Write->Roots == findRoots(Base, Invariant);
    });
  }

  void readDeclaration(CallBase &Marker) {
    // Anything else belongs to one iteration of an enclosing loop.
    if (!all_of(Marker.args(), [&](Value *V) { return Invariant.contains(V); }))
      return;
    Value *Base = Marker.getArgOperand(marker::VariableBase);
    if (!isa<ConstantInt>(Marker.getArgOperand(marker::VariableOp)) ||
        !isa<ConstantInt>(Marker.getArgOperand(marker::VariableType)) ||
        (constantOperand(&Marker, marker::VariableOp) != GFX_OP_PRIVATE &&
         constantOperand(&Marker, marker::VariableType) == GFX_TYPE_OTHER))
      depend("the reduction " + quoted(Base) +
                 " is not an integer, a float or a double",
             Marker, "it is declared here");
    else if (Candidate *Scalar = findDeclaredScalar(Marker))
      Scalar->Declaration = &Marker;
    else if (!Marker.hasFnAttr(marker::MemberAttribute))
      declareArray(Marker);
    else
      depend("it cannot have its own copies of the member " + quoted(Base),
             Marker, "name a pointer to it here instead");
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

  bool isWrittenByOneIteration(const Candidate &Shared) const {
    if (isSingleThreaded())
      return true;
    BasicBlock *Common = Shared.Write->I->getParent();
    for (Instruction *I : Shared.Accesses)
      if (!isa<LoadInst>(I))
        Common = Invariant.dominators().findNearestCommonDominator(
            Common, I->getParent());
    return runsInOneIteration(*Common, C, Invariant);
  }

  void leaveShared(const Candidate &Shared) {
    if (isFlag(Shared))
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

  void classify(const Candidate &Scalar, std::optional<Update> Found) {
    // An inner loop may declare a reduction that each iteration starts afresh.
    bool IsLast = Found && Found->Op == GFX_OP_LAST;
    if (CallBase *Marker = Scalar.Declaration; Marker && !IsLast)
      Found = {GfxOp(constantOperand(Marker, marker::VariableOp)),
               GfxType(constantOperand(Marker, marker::VariableType))};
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
        Replaceable && (Scalar.Declaration || Capture->hasNoAliasAttr());
    auto Opaque = find_if(instructions(F), isOpaqueCall);
    if (!IsUnreachable && Opaque != inst_end(F))
      depend("its iterations share " + quoted(Scalar.Write->Pointer) +
                 " with code that cannot be seen",
             *Opaque, "this call may use it; work on a local variable instead");
    Result.Found.push_back({Scalar.Where.Base, B.getInt64(Scalar.Where.Offset),
                            B.getInt64(Scalar.Where.Size), Found->Op,
                            Found->Type, Scalar.Accesses, Replaceable});
  }

public:
  explicit VariableFinder(const Clone &C)
      : C(C), F(C.function()), B(F.getEntryBlock().getTerminator()),
        Invariant(F), Accesses(findAccesses(F, Invariant)) {}

  Variables run() {
    findCandidates();
    for (CallBase *Marker : callsTo(F, marker::Variable))
      readDeclaration(*Marker);

    erase_if(Candidates, [&](const Candidate &Known) {
      if (Known.Declaration)
        return false;
      if (any_of(Known.Accesses,
                 [](Instruction *I) { return I->isAtomic(); }) ||
          isWrittenByOneIteration(Known))
        return true;
      if (!Known.IsScalar)
        dependOnShared(*Known.Write);
      return !Known.IsScalar;
    });

    SmallVector<ScalarAccesses> Scalars;
    for (const Candidate &Scalar : Candidates)
      Scalars.push_back(Scalar.Accesses);
    for (auto [Scalar, Found] : zip(Candidates, classifyUpdates(F, Scalars)))
      classify(Scalar, Found);
    return std::move(Result);
  }
};

} // namespace

Variables findVariables(const Clone &C) { return VariableFinder(C).run(); }

} // namespace gfx
