// Templates are checked as they are written, so each error appears once.
#include "passes/frontend/ast/BodyChecks.h"
#include "passes/frontend/construct/Counting.h"
#include "passes/frontend/construct/Lowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace gfx {
namespace {

/// The one variable that \p S declares, if it is a declaration.
const VarDecl *declaredBy(const Stmt *S) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
  if (!Declaration || !Declaration->isSingleDecl())
    return nullptr;
  return dyn_cast<VarDecl>(Declaration->getSingleDecl());
}

/// If \p S is the block that gives an iteration its control variable, that one.
const VarDecl *controlVariable(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  const VarDecl *First =
      Block && Block->size() > 1 ? declaredBy(Block->body_front()) : nullptr;
  return First && First->getIdentifier() && First->getName() == ControlValue
             ? declaredBy(Block->body_begin()[1])
             : nullptr;
}

bool isDataRegion(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  const VarDecl *First = Block ? declaredBy(Block->body_front()) : nullptr;
  return First && First->getIdentifier() && First->getName() == DataRegion;
}

/// What \p S assigns to, increments or decrements.
const Expr *modifiedBy(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S))
    if (Call->isAssignmentOp() || Call->getOperator() == OO_PlusPlus ||
        Call->getOperator() == OO_MinusMinus)
      return Call->getArg(0);
  return nullptr;
}

/// Whether a parallel \p Loop comes from a directive, and not from a cilk_for.
bool isDirected(const Stmt *Loop) {
  return declaredBy(cast<ForStmt>(Loop)->getInit())->getType().getAsString() ==
         DirectedCounter;
}

StringRef nameOf(const Stmt *Loop) {
  return isDirected(Loop) ? "an offloaded construct" : "a cilk_for";
}

/// The statements around the one being checked.
struct Surroundings {
  const Stmt *Parallel = nullptr;
  const Stmt *Breakable = nullptr;
  /// The parallel loop around the innermost switch.
  const Stmt *ParallelAtSwitch = nullptr;
  /// The block of a data region, and whether a jump would leave it.
  const Stmt *Data = nullptr;
  bool BreakLeaves = false, ContinueLeaves = false;
};

class BodyChecker {
public:
  explicit BodyChecker(ASTContext &Context) : Context(Context) {}
  void checkDeclaration(const Decl *D);

private:
  void error(const Stmt *At, const Twine &Message);
  void checkFunction(const Stmt *Body);
  void checkJump(const Stmt *S, const Surroundings &Around);
  void checkModification(const Stmt *S);

  ASTContext &Context;
  llvm::DenseSet<const Decl *> ControlVariables;
  llvm::DenseMap<const LabelDecl *, Surroundings> Labels;
  std::vector<std::pair<const GotoStmt *, Surroundings>> Gotos;
};

void BodyChecker::error(const Stmt *At, const Twine &Message) {
  DiagnosticsEngine &Diags = Context.getDiagnostics();
  Diags.Report(At->getBeginLoc(),
               Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

void BodyChecker::checkJump(const Stmt *S, const Surroundings &Around) {
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    Labels[Label->getDecl()] = Around;
  else if (const auto *Goto = dyn_cast<GotoStmt>(S))
    Gotos.emplace_back(Goto, Around);
  else if ((isa<ReturnStmt>(S) && Around.Data) ||
           (isa<BreakStmt>(S) && Around.BreakLeaves) ||
           (isa<ContinueStmt>(S) && Around.ContinueLeaves))
    error(S, "a jump cannot leave a data region");
  else if (!Around.Parallel)
    return;
  else if (isa<BreakStmt>(S) && Around.Breakable == Around.Parallel)
    error(S, "'break' cannot leave " + nameOf(Around.Parallel));
  else if (isa<ReturnStmt>(S))
    error(S, "'return' cannot leave " + nameOf(Around.Parallel));
  else if (isa<CoreturnStmt, CoroutineSuspendExpr, DependentCoawaitExpr>(S))
    error(S, "a coroutine cannot suspend or return inside " +
                 nameOf(Around.Parallel));
  else if (isa<IndirectGotoStmt>(S))
    error(S, "a computed 'goto' is not allowed in " + nameOf(Around.Parallel));
  else if (isa<SwitchCase>(S) && Around.ParallelAtSwitch != Around.Parallel)
    error(S, "a 'switch' cannot jump into " + nameOf(Around.Parallel));
}

void BodyChecker::checkModification(const Stmt *S) {
  const Expr *Target = modifiedBy(S);
  const auto *Name =
      Target ? dyn_cast<DeclRefExpr>(Target->IgnoreParenImpCasts()) : nullptr;
  // A lambda may be changing its own copy.
  if (Name && ControlVariables.contains(Name->getDecl()) &&
      !Name->refersToEnclosingVariableOrCapture())
    error(S, "the body of a cilk_for cannot change its control variable '" +
                 Name->getDecl()->getName() + "'");
}

void BodyChecker::checkFunction(const Stmt *Body) {
  std::vector<std::pair<const Stmt *, Surroundings>> Work = {{Body, {}}};
  while (!Work.empty()) {
    auto [S, Around] = Work.back();
    Work.pop_back();
    // A lambda's body is reached through its class.
    if (!S || isa<LambdaExpr>(S))
      continue;
    checkJump(S, Around);
    checkModification(S);

    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchStmt>(S)) {
      Around.Breakable = S;
      Around.BreakLeaves = false;
      Around.ContinueLeaves &= isa<SwitchStmt>(S);
    }
    if (isDataRegion(S)) {
      Around.Data = S;
      Around.BreakLeaves = Around.ContinueLeaves = true;
    }
    if (isa<SwitchStmt>(S))
      Around.ParallelAtSwitch = Around.Parallel;
    if (isParallelLoop(S))
      Around.Parallel = S;
    // In OpenMP's loops a change is possible, and lasts until the iteration
    // ends.
    if (const VarDecl *Control = controlVariable(S);
        Control && Around.Parallel && !isDirected(Around.Parallel))
      ControlVariables.insert(Control);
    size_t Start = Work.size();
    for (const Stmt *Child : S->children())
      Work.emplace_back(Child, Around);
    std::reverse(Work.begin() + Start, Work.end());
  }

  for (auto [Goto, Around] : std::exchange(Gotos, {})) {
    Surroundings Target = Labels.lookup(Goto->getLabel());
    if (Target.Parallel != Around.Parallel)
      error(Goto,
            "'goto' cannot enter or leave " +
                nameOf(Around.Parallel ? Around.Parallel : Target.Parallel));
    else if (Target.Data != Around.Data)
      error(Goto, "'goto' cannot enter or leave a data region");
  }
}

void BodyChecker::checkDeclaration(const Decl *D) {
  if (const auto *Friend = dyn_cast<FriendDecl>(D))
    D = Friend->getFriendDecl();
  if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (!D)
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (Function->isTemplateInstantiation())
      return;
    if (Function->doesThisDeclarationHaveABody())
      checkFunction(Function->getBody());
  }
  // The statement of a directive that is left to clang.
  if (const auto *Captured = dyn_cast<CapturedDecl>(D))
    checkFunction(Captured->getBody());
  if (const auto *Scope = dyn_cast<DeclContext>(D))
    for (const Decl *Member : Scope->noload_decls())
      checkDeclaration(Member);
}

} // namespace

bool isParallelLoop(const Stmt *S) {
  const auto *Loop = dyn_cast<ForStmt>(S);
  const VarDecl *Counter = Loop ? declaredBy(Loop->getInit()) : nullptr;
  return Counter && Counter->getIdentifier() &&
         Counter->getName() == LoopCounter;
}

void checkLoopBodies(ASTContext &Context) {
  BodyChecker(Context).checkDeclaration(Context.getTranslationUnitDecl());
}

} // namespace gfx
