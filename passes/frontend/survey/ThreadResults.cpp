#include "passes/frontend/survey/ThreadResults.h"
#include "passes/frontend/survey/Merges.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

class ResultSurvey : TeamLoop {
public:
  explicit ResultSurvey(const TeamLoop &Given) : TeamLoop(Given) {}
  ThreadResults run(SmallPtrSetImpl<const VarDecl *> &Differing);

private:
  const Expr *objectOf(const DeclRefExpr *Name) const;
  bool mayChange(const Expr *Object, const DeclRefExpr *Name) const;
  bool isHarmless(const DeclRefExpr *Name) const;
  bool isMerge(const Stmt *S, const VarDecl *Result) const;
  bool mayRead(const Stmt *S, const VarDecl *Variable, bool &IsReset,
               bool MaySetAside) const;
  bool isScratch(const VarDecl *Variable) const;
  bool findSum(const VarDecl *Variable);
  void checkUses(const DeclRefExpr *Name, bool IsPlain);

  const DeclRefExpr *Misused = nullptr;
};

/// Whether this mention of a result cannot show how the loop was dealt out.
bool ResultSurvey::isHarmless(const DeclRefExpr *Name) const {
  const Expr *Object = objectOf(Name);
  // A directive lists what it captures.
  return Function.useOf(Object) == Use::Store ||
         isa_and_nonnull<CapturedStmt>(Function.parentOf(Name)) ||
         (Function.around(Name, isExclusive) &&
          isMerged(Function, Object,
                   findAccumulation(Function, variableOf(Name), Loop), Loop));
}

/// Whether \p S only adds what a thread has to what all have.
bool ResultSurvey::isMerge(const Stmt *S, const VarDecl *Result) const {
  auto IsMerged = [&](const DeclRefExpr *Name) {
    return Name->getDecl() != Result || !Function.around(Name, isExclusive) ||
           isHarmless(Name);
  };
  return isExclusive(S) && !findIn(S, asksThreadNumber) &&
         all_of(namesIn(S), IsMerged) &&
         none_of(namesIn(S), [&](const DeclRefExpr *Name) {
           const VarDecl *Variable = variableOf(Name);
           return isOfThread(Variable, Region) &&
                  !Variable->getType()->isReferenceType() &&
                  !Variable->getType()->isAggregateType() &&
                  !Function.isDeclaredIn(Variable, S) &&
                  is_contained({Use::Store, Use::Update}, Function.useOf(Name));
         });
}

/// Whether \p S may read what the loop has left in \p Variable, other than to
/// merge it. \p IsReset says that it surely holds something else, before the
/// statement and then after it.
bool ResultSurvey::mayRead(const Stmt *S, const VarDecl *Variable,
                           bool &IsReset, bool MaySetAside) const {
  auto Mentions = [&](const Stmt *Part) {
    return any_of(Function.mentionsOf(Variable), [&](const DeclRefExpr *Name) {
      return Function.isIn(Name, Part) &&
             !(MaySetAside && (isSetAside(Function, Name) || isHarmless(Name) ||
                               Function.useOf(Name) == Use::Update));
    });
  };
  if (S == Loop)
    return IsReset = false;
  if (isMerge(S, Variable))
    return false;
  if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
      Assignment && Assignment->getOpcode() == BO_Assign &&
      variableOf(Assignment->getLHS()) == Variable)
    return !std::exchange(IsReset, true) && Mentions(Assignment->getRHS());
  if (isa<Expr, DeclStmt>(S)) {
    IsReset |= Function.isDeclaredIn(Variable, S);
    return !IsReset && Mentions(S);
  }
  const bool HoldsLoop = Function.isIn(Loop, S);
  IsReset &= !(HoldsLoop && isSerialLoop(S));
  const auto *Counted = dyn_cast<ForStmt>(S);
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return mayRead(Captured->getCapturedStmt(), Variable, IsReset, MaySetAside);
  const bool WasReset = IsReset;
  for (const Stmt *Part : S->children()) {
    if (!Part)
      continue;
    if (isa<SwitchCase, LabelStmt>(Part))
      IsReset &= WasReset && isa<SwitchCase>(Part);
    const bool AlwaysRuns =
        isa<CompoundStmt>(S) || (Counted && Part == Counted->getInit());
    bool After = IsReset;
    if (mayRead(Part, Variable, After, MaySetAside))
      return true;
    IsReset = After && (AlwaysRuns || IsReset);
  }
  return false;
}

/// The largest path that starts with \p Name, or has it in an index.
const Expr *ResultSurvey::objectOf(const DeclRefExpr *Name) const {
  const Expr *Object = Name;
  for (const Stmt *S = Function.parentOf(Name); isa_and_nonnull<Expr>(S);
       S = Function.parentOf(S))
    if (!isa<CastExpr>(S) && wholeOf(cast<Expr>(S)).first)
      Object = cast<Expr>(S);
    else if (!isa<ImplicitCastExpr>(S) && Function.useOf(Name) != Use::Load)
      break;
  return Object;
}

bool ResultSurvey::mayChange(const Expr *Object,
                             const DeclRefExpr *Name) const {
  if (const Use Kind = Function.useOf(Object); Kind != Use::Other)
    return Kind != Use::Load;
  const bool IsRecord = Name->getDecl()->getType()->isRecordType();
  const Expr *Passed = IsRecord ? Name : Object;
  const auto *Seen =
      dyn_cast_or_null<ImplicitCastExpr>(Function.parentOf(Passed));
  return (IsRecord || Object->getType()->isScalarType()) &&
         !(Seen ? Seen : Passed)->getType().isConstQualified();
}

/// Whether it has no value but what each loop that uses it gives it, so that an
/// iteration can have its own. The pass sees to plain scalars.
bool ResultSurvey::isScratch(const VarDecl *Variable) const {
  const QualType Type = Variable->getType();
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  const bool StartsUnset =
      Region && !Function.isDeclaredIn(Variable, Region)
          ? lists<OMPPrivateClause>(Region, Variable)
          : !isa<ParmVarDecl>(Variable) &&
                (!Variable->getInit() || (Made && Made->getNumArgs() == 0 &&
                                          !Made->requiresZeroInitialization()));
  if (!StartsUnset || Type->isDependentType() ||
      Type->isVariablyModifiedType() ||
      !Type.isTrivialType(Function.context()) || Type->isPointerType() ||
      (Type->isScalarType() && Function.isUnreachable(Variable)))
    return false;
  SmallPtrSet<const Stmt *, 4> Using, Setting;
  for (const DeclRefExpr *Name : Function.mentionsOf(Variable)) {
    if (!Function.isIn(Name, scope()) ||
        isa<CapturedStmt>(Function.parentOf(Name)))
      continue;
    const Stmt *In = Function.around(Name, isSharedOut);
    Using.insert(In);
    if (const Expr *Object = objectOf(Name);
        In && mayChange(Object, Name) && Function.useOf(Object) != Use::Update)
      Setting.insert(In);
  }
  return Using.size() == Setting.size();
}

/// A histogram of the thread's, which is merged later, is a reduction.
bool ResultSurvey::findSum(const VarDecl *Variable) {
  const std::optional<GfxOp> Op = findAccumulation(Function, Variable, Loop);
  const QualType Type = Variable->getType();
  if (!Op || !Region || !Type->isConstantArrayType() ||
      !Type->getBaseElementTypeUnsafe()->isArithmeticType())
    return false;
  for (const DeclRefExpr *Name : Function.mentionsOf(Variable)) {
    const auto *User = dyn_cast<Expr>(Function.parentOf(objectOf(Name)));
    const bool Adds = User && asUpdate(User) && Function.isStatement(User) &&
                      Function.useOf(objectOf(Name)) == Use::Update;
    if (Function.isIn(Name, Loop)
            ? !Adds
            : Function.isIn(Name, Region) && !isHarmless(Name))
      return false;
  }
  Found.Sums[Variable->getNameAsString()] = *Op;
  return true;
}

/// The other threads get no iteration, and a mean of theirs would divide by 0.
void ResultSurvey::checkUses(const DeclRefExpr *Name, bool IsPlain) {
  const VarDecl *Variable = variableOf(Name);
  if (Variable->getType()->isPointerType() ||
      Variable->getType()->isReferenceType() ||
      rootOf(objectOf(Name)) != Variable)
    return;
  bool IsReset = true;
  if (IsPlain ? mayRead(scope(), Variable, IsReset, /*MaySetAside=*/true)
              : any_of(Function.mentionsOf(Variable),
                       [&](const DeclRefExpr *Other) {
                         return Function.isIn(Other, scope()) &&
                                !Function.isIn(Other, Loop) &&
                                !isHarmless(Other) &&
                                !isSetAside(Function, objectOf(Other));
                       }))
    Misused = Misused ? Misused : Name;
}

ThreadResults ResultSurvey::run(SmallPtrSetImpl<const VarDecl *> &Differing) {
  const DeclRefExpr *First = nullptr;
  for (const DeclRefExpr *Name : namesIn(Loop)) {
    const VarDecl *Variable = variableOf(Name);
    if (!isOutside(Variable) || Function.isGenerated(Function.parentOf(Name)))
      continue;
    const Expr *Object = objectOf(Name);
    if (!mayChange(Object, Name) || Function.around(Name, isExclusive) ||
        isReduced(Variable))
      continue;
    const QualType Type = Variable->getType();
    if (isScratch(Variable)) {
      Found.Scratch.insert(Variable->getNameAsString());
      Found.Privates[Variable->getNameAsString()].NeedsCopy = true;
      continue;
    }
    if (findSum(Variable))
      continue;
    // The runtime declines if such objects differ between the threads.
    if (Object != Name && any_of(namesIn(Object), [&](const DeclRefExpr *Part) {
          return Function.isDeclaredIn(variableOf(Part), Loop) ||
                 isChanged(variableOf(Part));
        })) {
      if (Type->isArrayType() && Function.useOf(Object) != Use::Other &&
          !Type->getBaseElementTypeUnsafe()->isPointerType() &&
          !Type->getBaseElementTypeUnsafe()->isRecordType() &&
          rootOf(Object) == Variable)
        object(Against::All, Name,
               "it writes " + quoted(Variable) +
                   ", of which each thread has its own: declare that in the "
                   "loop, or name it in 'reduction'");
      continue;
    }
    const bool IsPlain = Object == Name && !Type->isReferenceType() &&
                         Function.isUnreachable(Variable);
    if (bool IsReset = true;
        IsPlain && !mayRead(scope(), Variable, IsReset, /*MaySetAside=*/false))
      continue;
    checkUses(Name, IsPlain);
    Differing.insert(Variable);
    First = First ? First : Name;
  }
  return {First, Misused};
}

} // namespace

ThreadResults findThreadResults(const TeamLoop &Given,
                                SmallPtrSetImpl<const VarDecl *> &Differing) {
  return ResultSurvey(Given).run(Differing);
}

} // namespace gfx
