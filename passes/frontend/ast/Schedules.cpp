#include "passes/frontend/ast/Schedules.h"
#include "passes/frontend/ast/Merges.h"
#include "passes/frontend/ast/Partials.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

bool isParallel(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  return Directive && isOpenMPParallelDirective(Directive->getDirectiveKind());
}

/// Whether threads share out the iterations of \p S, offloaded or not.
bool isSharedOut(const Stmt *S) {
  return keyOf(S).starts_with(SharedPrefix) ||
         keyOf(S).starts_with(HostPrefix) ||
         (isa<OMPLoopDirective>(S) && !isa<OMPSimdDirective>(S));
}

bool isSerialLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool isExclusive(const Stmt *S) {
  return isa<OMPCriticalDirective, OMPAtomicDirective>(S) ||
         keyOf(S).starts_with(CriticalPrefix);
}

bool isForOneThread(const Stmt *S) {
  return isa<OMPMasterDirective, OMPMaskedDirective, OMPSingleDirective>(S);
}

template <typename... Clauses>
bool lists(const Stmt *Directive, const VarDecl *Variable) {
  return any_of(cast<OMPExecutableDirective>(Directive)->clauses(),
                [&](const OMPClause *Clause) {
                  return isa<Clauses...>(Clause) &&
                         any_of(Clause->children(), [&](const Stmt *Item) {
                           return any_of(namesIn(Item), [&](const auto *Name) {
                             return Name->getDecl() == Variable;
                           });
                         });
                });
}

/// Whether the file has no body for what \p S calls, and the system none
/// either.
bool callsUnknown(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || Call->isInstantiationDependent())
    return false;
  const FunctionDecl *Callee = Call->getDirectCallee();
  return !Callee ||
         (!Callee->hasBody() && !Callee->getBuiltinID() &&
          !Callee->isImplicit() &&
          !Callee->getASTContext().getSourceManager().isInSystemHeader(
              Callee->getCanonicalDecl()->getLocation()));
}

/// Whether a thread may wait in \p S, or end a wait, other than at a barrier.
bool maySynchronize(const Stmt *S) {
  if (const auto *Atomic = dyn_cast<OMPAtomicDirective>(S))
    return Atomic->hasClausesOfKind<OMPReadClause>() ||
           Atomic->hasClausesOfKind<OMPWriteClause>() ||
           Atomic->hasClausesOfKind<OMPCaptureClause>();
  if (const auto *Poll = dyn_cast<ForStmt>(S);
      isa<WhileStmt, DoStmt>(S) || (Poll && !Poll->getInc()))
    return !findIn(S, isSharedOut) && findIn(S, isExclusive);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S);
      Name && isa<FunctionDecl>(Name->getDecl())) {
    const std::string Text = Name->getDecl()->getNameAsString();
    return any_of(
        ArrayRef<StringRef>{"_lock", "pthread_", "sem_", "__sync_", "__atomic_",
                            "mtx_", "cnd_", "MPI_"},
        [&](StringRef Part) { return StringRef(Text).contains(Part); });
  }
  const auto *Value = dyn_cast<Expr>(S);
  return isa<OMPFlushDirective, AtomicExpr>(S) || callsUnknown(S) ||
         (Value && !Value->getType().isNull() &&
          (Value->getType().isVolatileQualified() ||
           Value->getType()->isAtomicType()));
}

/// Where \p Root leads to code for which \p Test holds, itself or in a callee.
/// Only what every thread runs is searched.
const Stmt *findReached(const Stmt *Root, function_ref<bool(const Stmt *)> Test,
                        SmallPtrSetImpl<const Stmt *> &Seen) {
  const Stmt *Found = nullptr;
  walk(Root, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
      Callee = Made->getConstructor();
    const Stmt *Body = Callee ? Callee->getBody() : nullptr;
    if (!Found && (Test(S) || (Body && Seen.insert(Body).second &&
                               findReached(Body, Test, Seen))))
      Found = S;
    return !Found && !isForOneThread(S) && !isSharedOut(S);
  });
  return Found;
}

const Stmt *findReached(const Stmt *Root,
                        function_ref<bool(const Stmt *)> Test) {
  SmallPtrSet<const Stmt *, 16> Seen;
  return findReached(Root, Test, Seen);
}

class ScheduleSurvey {
public:
  ScheduleSurvey(const Uses &Function, const Stmt *Loop, bool IsShared,
                 Findings &Found)
      : Function(Function), Loop(Loop), IsShared(IsShared),
        Region(IsShared ? Function.around(Loop, isParallel) : nullptr),
        Found(Found) {}

  void checkPlace();
  void checkWaits();
  void checkResults();
  void checkReductions();
  void checkLoneThread();
  void findThreadNumbers();

private:
  void object(Against Which, const Stmt *At, const Twine &Reason) {
    Found.object(Which, Function.context().getSourceManager(),
                 Refusal{At->getBeginLoc(), Reason.str()});
  }
  const Stmt *scope() const { return Region ? Region : Function.body(); }

  bool isOfThread(const VarDecl *Variable, const Stmt *In) const;
  bool isOutside(const VarDecl *Variable) const;
  bool isChanged(const VarDecl *Variable) const;
  bool isReduced(const VarDecl *Variable) const;
  const Expr *objectOf(const DeclRefExpr *Name) const;
  bool mayChange(const Expr *Object, const DeclRefExpr *Name) const;
  bool isMerge(const Stmt *S, const VarDecl *Result) const;
  bool isHarmless(const DeclRefExpr *Name) const;
  bool mayRead(const Stmt *S, const VarDecl *Variable, bool &IsReset,
               bool MaySetAside) const;
  bool isScratch(const VarDecl *Variable) const;
  bool findSum(const VarDecl *Variable);
  void checkUses(const DeclRefExpr *Name, bool IsPlain);
  const DeclRefExpr *findResult();
  void spreadDifferences();
  bool countsOnSchedule(const Stmt *Other) const;
  bool mayFollow(const Stmt *S) const;
  bool endsAtBarrier() const;

  const Uses &Function;
  const Stmt *Loop;
  bool IsShared;
  /// The directive whose threads share the loop, if it is in this function.
  const Stmt *Region;
  Findings &Found;
  /// The variables whose values may depend on the thread.
  SmallPtrSet<const VarDecl *, 8> Differing;
  /// A result that its thread does more with than to merge it or store it.
  const DeclRefExpr *Misused = nullptr;
};

/// Whether each thread of the region \p In, which may be unknown, has its own.
bool ScheduleSurvey::isOfThread(const VarDecl *Variable, const Stmt *In) const {
  if (!In)
    return Variable->hasLocalStorage();
  return (Variable->hasLocalStorage() && Function.isDeclaredIn(Variable, In)) ||
         lists<OMPPrivateClause, OMPFirstprivateClause, OMPReductionClause>(
             In, Variable);
}

/// Whether it is the thread's, and outlasts the loop.
bool ScheduleSurvey::isOutside(const VarDecl *Variable) const {
  return IsShared && isOfThread(Variable, Region) &&
         !Function.isDeclaredIn(Variable, Loop) &&
         !Variable->getName().starts_with("__gfx_");
}

void ScheduleSurvey::checkPlace() {
  const Stmt *Nearest = Function.around(Loop, [](const Stmt *S) {
    return isa<OMPExecutableDirective>(S) || !keyOf(S).empty();
  });
  if (Nearest && !isa<OMPParallelDirective>(Nearest))
    object(Against::All, Loop,
           "it is inside a construct other than 'omp parallel'");
  if (findIn(scope(), IsaPred<OMPCancelDirective>))
    object(Against::All, Loop, "its parallel region may be cancelled");
}

/// Whether the threads must meet again before the function returns.
bool ScheduleSurvey::endsAtBarrier() const {
  const auto *Block = dyn_cast<CompoundStmt>(Function.body());
  if (!Block || findIn(Block, IsaPred<ReturnStmt, GotoStmt>))
    return false;
  for (const Stmt *S : reverse(Block->body())) {
    if (Function.isIn(Loop, S))
      break;
    // The survey's mark for an orphan comes before each directive.
    if (const auto *Mark = dyn_cast<IfStmt>(S);
        Mark && Mark->getElse() && Function.isGenerated(Mark->getCond()))
      S = Mark->getElse();
    // A loop that has been lowered ends with its barrier.
    if (const auto *Inner = dyn_cast<CompoundStmt>(S);
        Inner && !Inner->body_empty())
      S = Inner->body_back();
    const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
    if (isa<OMPBarrierDirective>(S) ||
        (isa<OMPForDirective, OMPSingleDirective>(S) &&
         !Directive->hasClausesOfKind<OMPNowaitClause>()))
      return true;
  }
  return false;
}

/// A launch is a barrier, at which a thread would wait in vain for one that is
/// waiting for it.
void ScheduleSurvey::checkWaits() {
  if (findReached(scope(), maySynchronize))
    object(
        Against::NoWait, Loop,
        "it has 'nowait', and its threads may wait for each other by means of "
        "their own, or in a function that this file does not define");
  else if (!Region && !endsAtBarrier())
    object(Against::NoWait, Loop,
           "it has 'nowait', and no barrier follows in its function");
}

/// Whether this mention of a result cannot show how the loop was dealt out.
bool ScheduleSurvey::isHarmless(const DeclRefExpr *Name) const {
  const Expr *Object = objectOf(Name);
  // A directive lists what it captures.
  return Function.useOf(Object) == Use::Store ||
         isa_and_nonnull<CapturedStmt>(Function.parentOf(Name)) ||
         (Function.around(Name, isExclusive) &&
          isMerged(Function, Object,
                   findAccumulation(Function, variableOf(Name), Loop), Loop));
}

/// Whether \p S only adds what a thread has to what all have.
bool ScheduleSurvey::isMerge(const Stmt *S, const VarDecl *Result) const {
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
bool ScheduleSurvey::mayRead(const Stmt *S, const VarDecl *Variable,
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

bool ScheduleSurvey::isChanged(const VarDecl *Variable) const {
  return any_of(Function.mentionsOf(Variable), [&](const DeclRefExpr *Name) {
    return is_contained({Use::Store, Use::Update}, Function.useOf(Name)) &&
           Function.isIn(Name, Loop);
  });
}

/// Whether the loop's own clause reduces it, or what it points to.
bool ScheduleSurvey::isReduced(const VarDecl *Variable) const {
  return findIn(Loop, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && Callee->getIdentifier() &&
           Callee->getName() == "__gfx_variable" &&
           any_of(namesIn(Call->getArg(2)), [&](const DeclRefExpr *Name) {
             return Name->getDecl() == Variable;
           });
  });
}

/// The largest path that starts with \p Name, or has it in an index.
const Expr *ScheduleSurvey::objectOf(const DeclRefExpr *Name) const {
  const Expr *Object = Name;
  for (const Stmt *S = Function.parentOf(Name); isa_and_nonnull<Expr>(S);
       S = Function.parentOf(S))
    if (!isa<CastExpr>(S) && wholeOf(cast<Expr>(S)).first)
      Object = cast<Expr>(S);
    else if (!isa<ImplicitCastExpr>(S) && Function.useOf(Name) != Use::Load)
      break;
  return Object;
}

bool ScheduleSurvey::mayChange(const Expr *Object,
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
bool ScheduleSurvey::isScratch(const VarDecl *Variable) const {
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
bool ScheduleSurvey::findSum(const VarDecl *Variable) {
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
void ScheduleSurvey::checkUses(const DeclRefExpr *Name, bool IsPlain) {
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

/// A variable of the thread's through which the loop leaves something that the
/// thread may look at later, or null. All such variables become Differing.
const DeclRefExpr *ScheduleSurvey::findResult() {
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
  return First;
}

void ScheduleSurvey::spreadDifferences() {
  auto Differs = [&](const Expr *Value) {
    return Value && (Value->HasSideEffects(Function.context()) ||
                     findIn(Value, asksThreadNumber) ||
                     Function.around(Value, isExclusive) ||
                     any_of(namesIn(Value), [&](const DeclRefExpr *Name) {
                       return Differing.contains(variableOf(Name));
                     }));
  };
  // Whether the threads may differ in how often they come to a statement.
  auto Diverges = [&](const Stmt *Outer) {
    return isa<OMPExecutableDirective>(Outer) ||
           ((isSerialLoop(Outer) || isa<IfStmt, SwitchStmt>(Outer)) &&
            findIn(Outer, [&](const Stmt *S) {
              const auto *Name = dyn_cast<DeclRefExpr>(S);
              return asksThreadNumber(S) ||
                     (Name && Differing.contains(variableOf(Name)));
            }));
  };
  auto ChangesUnevenly = [&](const DeclRefExpr *Name, const Stmt *In) {
    return is_contained({Use::Store, Use::Update}, Function.useOf(Name)) &&
           !Function.around(Name, isSharedOut) &&
           Function.around(Name, [&](const Stmt *Outer) {
             return Outer != In && (!In || Function.isIn(Outer, In)) &&
                    !Function.isDeclaredIn(variableOf(Name), Outer) &&
                    Diverges(Outer);
           });
  };
  for (size_t Before = -1;
       std::exchange(Before, Differing.size()) != Differing.size();)
    for (const DeclRefExpr *Name : namesIn(Function.body())) {
      const VarDecl *Variable = variableOf(Name);
      const Stmt *In = Function.around(Name, isParallel);
      if ((!In && (Region || !IsShared)) || !isOfThread(Variable, In) ||
          Differing.contains(Variable))
        continue;
      const auto *Assignment =
          dyn_cast_or_null<BinaryOperator>(Function.parentOf(Name));
      if (Differs(Variable->getInit()) || ChangesUnevenly(Name, In) ||
          (Assignment && Assignment->isAssignmentOp() &&
           Differs(Assignment->getRHS())) ||
          (Variable->getType()->isArithmeticType() &&
           !Variable->getType().isConstQualified() &&
           !Function.isUnreachable(Variable)))
        Differing.insert(Variable);
    }
}

/// Whether the loop \p Other does more with what differs between threads than
/// to accumulate into it.
bool ScheduleSurvey::countsOnSchedule(const Stmt *Other) const {
  std::map<std::string, GfxOp> Partials;
  if (findPartials(Function, Other, Partials))
    return true;
  return any_of(namesIn(Other), [&](const DeclRefExpr *Name) {
    const VarDecl *Variable = variableOf(Name);
    const auto *Parent = dyn_cast_or_null<Expr>(Function.parentOf(Name));
    return Differing.contains(Variable) &&
           !Function.isDeclaredIn(Variable, Other) &&
           !(Parent && asUpdate(Parent) && Function.isStatement(Parent)) &&
           !holdsThreadNumber(Function, Variable, Other);
  });
}

bool ScheduleSurvey::mayFollow(const Stmt *S) const {
  auto IsEither = [&](const Stmt *Each) { return Each == S || Each == Loop; };
  return !Function.isIn(S, Loop) &&
         (findIn(Function.body(), IsEither) == Loop ||
          Function.around(S, [&](const Stmt *Outer) {
            return isSerialLoop(Outer) && Function.isIn(Loop, Outer);
          }));
}

/// A program that counts in one loop and fills in another needs both to be
/// dealt out alike.
void ScheduleSurvey::checkResults() {
  const DeclRefExpr *Result = findResult();
  if (!Result && Found.Partials.empty())
    return;
  const Stmt *At = Found.Partials.empty() ? Result : Loop;
  const std::string Start = "each thread keeps a result in " +
                            (Found.Partials.empty() ? quoted(Result->getDecl())
                                                    : "an element of its own") +
                            ", and ";
  object(Against::Static, At,
         Start + "'schedule(static)' says of which iterations");
  if (Found.Partials.empty() && !Region)
    object(Against::All, At,
           Start + "its parallel region is in another function");
  spreadDifferences();
  auto HidesLoop = [](const Stmt *S) {
    return isSharedOut(S) || callsUnknown(S);
  };
  if (findIn(Function.body(), [&](const Stmt *S) {
        if (isSharedOut(S))
          return mayFollow(S) && countsOnSchedule(S);
        return Region && isa<CallExpr>(S) && Function.isIn(S, Region) &&
               !Function.around(S,
                                [&](const Stmt *Outer) {
                                  return isForOneThread(Outer) ||
                                         isSharedOut(Outer) ||
                                         isExclusive(Outer);
                                }) &&
               findReached(S, HidesLoop) && mayFollow(S);
      }))
    object(Against::All, At,
           Start + "a later loop may count on the same schedule");
  if (Misused)
    object(Against::All, Misused,
           "each thread keeps a result in " + quoted(Misused->getDecl()) +
               ", and does more with it than to merge it");
}

/// A device has no running total to show.
void ScheduleSurvey::checkReductions() {
  for (const DeclRefExpr *Name : namesIn(Loop)) {
    const VarDecl *Variable = variableOf(Name);
    const auto *Store =
        cast_or_null<BinaryOperator>(Function.around(Name, [](const Stmt *S) {
          return isa<BinaryOperator>(S) &&
                 cast<BinaryOperator>(S)->isAssignmentOp();
        }));
    if (Store && Variable->getType()->isArithmeticType() &&
        wholeOf(Store->getLHS()).first && !Function.isGenerated(Store) &&
        isReduced(Variable))
      object(Against::All, Name,
             "it stores the running value of its reduction " +
                 quoted(Variable));
  }
}

void ScheduleSurvey::findThreadNumbers() {
  for (const DeclRefExpr *Name : namesIn(Loop))
    if (const VarDecl *Variable = variableOf(Name);
        isOutside(Variable) && holdsThreadNumber(Function, Variable, Loop))
      Found.ThreadNumbers.insert(Variable->getNameAsString());
}

/// The region has one thread, and nothing checks that the loop's iterations
/// could do with one set of its variables.
void ScheduleSurvey::checkLoneThread() {
  const std::string Start = "without '-fopenmp', ";
  if (!Region)
    return object(Against::All, Loop,
                  Start +
                      "it must be in the same function as its 'omp parallel'");
  const auto *Directive = cast<OMPExecutableDirective>(Region);
  if (Directive->hasClausesOfKind<OMPIfClause>() ||
      Directive->hasClausesOfKind<OMPNumThreadsClause>())
    return object(Against::All, Loop,
                  Start + "its region cannot have 'if' or 'num_threads'");
  if (findReached(Region, asksThreadNumber))
    object(Against::NoWait, Loop,
           Start + "a region that numbers its threads cannot have 'nowait'");
  spreadDifferences();
  SmallPtrSet<const VarDecl *, 4> Stored, Read;
  for (const DeclRefExpr *Name : namesIn(Loop)) {
    const VarDecl *Variable = variableOf(Name);
    if (!isOutside(Variable))
      continue;
    if (!Variable->getType()->isArithmeticType() ||
        (Differing.contains(Variable) && !isChanged(Variable) &&
         !holdsThreadNumber(Function, Variable, Loop)))
      object(Against::All, Name,
             Start + "its iterations would share what " + quoted(Variable) +
                 " leads to");
    (Function.useOf(Name) == Use::Store ? Stored : Read).insert(Variable);
  }
  if (count_if(Stored,
               [&](const VarDecl *Each) { return !Read.contains(Each); }) > 1)
    object(Against::All, Loop,
           Start +
               "its iterations would share the variables that they store to");
}

} // namespace

void surveySchedule(const Uses &Function, const Stmt *Loop, bool IsShared,
                    bool HasLibomp, Findings &Found) {
  ScheduleSurvey Survey(Function, Loop, IsShared, Found);
  if (IsShared) {
    Survey.checkPlace();
    if (!HasLibomp)
      Survey.checkLoneThread();
    Survey.checkWaits();
    Survey.findThreadNumbers();
  }
  Survey.checkReductions();
  if (HasLibomp || !IsShared)
    Survey.checkResults();
}

} // namespace gfx
