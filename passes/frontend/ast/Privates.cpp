// A private whose parts are only read needs no copy, and one that is assigned
// before each use carries nothing from one iteration to the next.
#include "passes/frontend/ast/Privates.h"
#include "passes/frontend/ast/Walk.h"
#include "passes/frontend/construct/Variables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gfx {

/// Whether \p S is the user's own mention of \p Variable.
static bool isUse(const Stmt *S, const VarDecl &Variable) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name || Name->getDecl() != &Variable ||
      Name->isNonOdrUse() == NOUR_Unevaluated)
    return false;
  const SourceManager &SM = Variable.getASTContext().getSourceManager();
  return SM.getBufferName(SM.getSpellingLoc(Name->getLocation())) !=
         GeneratedBuffer;
}

static bool mentions(const Stmt *Root, const VarDecl &Variable) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) { return !(Found |= isUse(S, Variable)); });
  return Found;
}

/// The object of which \p E is a member or an element, or null.
static const Expr *wholeOf(const Expr *E) {
  const Expr *Whole = nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow())
    Whole = Member->getBase();
  else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    Whole = Element->getBase();
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
           Call && Call->getOperator() == OO_Subscript)
    Whole = Call->getArg(0);
  return Whole ? Whole->IgnoreParenImpCasts() : nullptr;
}

/// What \p S loads, or lets others see only as a constant; or null.
static const Expr *readBy(const Stmt *S) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  if (!Cast)
    return nullptr;
  const CXXRecordDecl *Class = Cast->getType()->getAsCXXRecordDecl();
  bool IsConstant =
      Cast->isGLValue() && Cast->getType().isConstQualified() &&
      !(Class && Class->hasDefinition() && Class->hasMutableFields());
  return IsConstant || Cast->getCastKind() == CK_LValueToRValue
             ? Cast->IgnoreParenImpCasts()
             : nullptr;
}

/// The right side, if the statement \p S assigns to all of \p Variable.
static const Expr *valueGiven(const Stmt *S, const VarDecl &Variable) {
  if (const auto *Full = dyn_cast<FullExpr>(S))
    S = Full->getSubExpr();
  if (const auto *Plain = dyn_cast<BinaryOperator>(S);
      Plain && Plain->getOpcode() == BO_Assign &&
      isUse(Plain->getLHS(), Variable))
    return Plain->getRHS();
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  return Call && Call->getOperator() == OO_Equal &&
                 isUse(Call->getArg(0), Variable)
             ? Call->getArg(1)
             : nullptr;
}

/// Whether \p S may use \p Variable before it has been assigned. \p IsSet says
/// whether it surely has, before the statement and then after it.
static bool mayUseUnset(const Stmt *S, const VarDecl &Variable, bool &IsSet) {
  if (const Expr *Value = valueGiven(S, Variable))
    return !std::exchange(IsSet, true) && mentions(Value, Variable);
  if (isa<Expr, DeclStmt, CapturedStmt>(S))
    return !IsSet && mentions(S, Variable);
  const bool WasSet = IsSet;
  const auto *Loop = dyn_cast<ForStmt>(S);
  for (const Stmt *Part : S->children()) {
    if (!Part)
      continue;
    if (isa<SwitchCase, LabelStmt>(Part))
      IsSet = WasSet && isa<SwitchCase>(Part);
    bool AlwaysRuns = isa<CompoundStmt>(S) || (Loop && Part == Loop->getInit());
    bool Forgotten = IsSet;
    if (mayUseUnset(Part, Variable, AlwaysRuns ? IsSet : Forgotten))
      return true;
  }
  return false;
}

void surveyPrivate(const VarDecl &Variable, const Stmt *Region,
                   Findings &Found) {
  QualType Type = Variable.getType().getNonReferenceType();
  const auto *Alias = Type->getAs<TypedefType>();
  if (!Alias || Alias->getDecl()->getName() != PrivateType)
    return;

  // For each mention that is only read, whether that is of a part.
  DenseMap<const Stmt *, bool> Reads;
  bool Changes = false, UsesWhole = false;
  walk(Region, [&](const Stmt *S) {
    if (const Expr *Read = readBy(S)) {
      const Expr *Root = Read;
      while (const Expr *Whole = wholeOf(Root))
        Root = Whole;
      Reads.try_emplace(Root, Root != Read);
    }
    if (isUse(S, Variable)) {
      Changes |= !Reads.contains(S);
      UsesWhole |= !Reads.lookup(S);
    }
    return true;
  });

  // A copy of a class need not behave as its original does.
  if (Changes || UsesWhole)
    Found.Copied.insert(Variable.getNameAsString());
  if (bool IsSet = false; Changes && mayUseUnset(Region, Variable, IsSet))
    Found.Carried.insert(Variable.getNameAsString());
}

} // namespace gfx
