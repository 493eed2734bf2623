#include "passes/frontend/survey/Schedules.h"
#include "passes/frontend/survey/Partials.h"
#include "passes/frontend/survey/ThreadResults.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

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

class ScheduleSurvey : TeamLoop {
public:
  explicit ScheduleSurvey(const TeamLoop &Given) : TeamLoop(Given) {}

  void checkPlace();
  void checkWaits();
  void checkResults();
  void checkReductions();
  void checkLoneThread();
  void findThreadNumbers();

private:
  void spreadDifferences();
  bool countsOnSchedule(const Stmt *Other) const;
  bool mayFollow(const Stmt *S) const;
  bool endsAtBarrier() const;

  /// The variables whose values may depend on the thread.
  SmallPtrSet<const VarDecl *, 8> Differing;
};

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
  const auto [Result, Misused] = findThreadResults(*this, Differing);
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
  ScheduleSurvey Survey({Function, Loop, IsShared, Found});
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
