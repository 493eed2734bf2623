#include "passes/frontend/survey/Merges.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gfx {

static bool mentions(const Stmt *S, const ValueDecl *Root) {
  return Root && findIn(S, [&](const Stmt *Part) {
           return isa<Expr>(Part) && rootOf(cast<Expr>(Part)) == Root;
         });
}

std::optional<GfxOp> findAccumulation(const Uses &Function,
                                      const VarDecl *Variable,
                                      const Stmt *Loop) {
  std::set<std::optional<GfxOp>> Found;
  walk(Loop, [&](const Stmt *S) {
    const auto *Plain = dyn_cast<BinaryOperator>(S);
    if (std::optional<Update> Change = asUpdate(S);
        Change && rootOf(Change->Target) == Variable) {
      Found.insert(Change->Op);
    } else if (Plain && Plain->isAssignmentOp() &&
               rootOf(Plain->getLHS()) == Variable &&
               !Function.isGenerated(S)) {
      const auto *Value =
          dyn_cast<BinaryOperator>(Plain->getRHS()->IgnoreParenImpCasts());
      if (Plain->isCompoundAssignmentOp())
        Found.insert(operatorOf(*Plain));
      else
        Found.insert(Value && mentions(Value, Variable) ? operatorOf(*Value)
                                                        : std::nullopt);
    }
    return true;
  });
  return Found.size() == 1 ? *Found.begin() : std::nullopt;
}

/// The expression or statement that takes the value of \p Part, past its casts.
static const Stmt *userOf(const Uses &Function, const Expr *&Part) {
  const Stmt *User = Function.parentOf(Part);
  for (; isa_and_nonnull<CastExpr, MaterializeTemporaryExpr>(User);
       User = Function.parentOf(User))
    Part = cast<Expr>(User);
  return User;
}

static bool isChoice(const Stmt *User, const Expr *Part) {
  if (const auto *Pair = dyn_cast<BinaryOperator>(User))
    return Pair->isComparisonOp() || Pair->isLogicalOp() ||
           is_contained({BO_Assign, BO_OrAssign, BO_AndAssign, BO_Or, BO_And},
                        Pair->getOpcode());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(User))
    return Call->isAssignmentOp() || Call->isComparisonOp();
  if (const auto *Call = dyn_cast<CallExpr>(User)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const std::string Name = Callee ? Callee->getNameAsString() : "";
    return Call->getNumArgs() == 2 &&
           (StringRef(Name).contains_insensitive("min") ||
            StringRef(Name).contains_insensitive("max"));
  }
  const auto *Not = dyn_cast<UnaryOperator>(User);
  return isa<IfStmt, ConditionalOperator>(User) ||
         (Not && Not->getOpcode() == UO_LNot) ||
         (isa<CXXConstructExpr>(User) && Part->getType()->isRecordType());
}

bool isMerged(const Uses &Function, const Expr *Part, std::optional<GfxOp> Op,
              const Stmt *Loop) {
  const Stmt *User = userOf(Function, Part);
  if (!Op || !User)
    return User && isChoice(User, Part);
  const auto *Pair = dyn_cast<BinaryOperator>(User);
  if (!Pair)
    return isa<IfStmt>(User);
  const bool IsLeft = Pair->getLHS()->IgnoreParens() == Part;
  const Expr *Other = IsLeft ? Pair->getRHS() : Pair->getLHS();
  // A thread with nothing to add may skip the merge.
  if (Expr::EvalResult Value; Pair->isComparisonOp())
    return !Other->isValueDependent() &&
           Other->EvaluateAsRValue(Value, Function.context()) &&
           (Value.Val.isFloat() ? Value.Val.getFloat().isZero()
                                : Value.Val.isInt() && Value.Val.getInt() == 0);
  if (Pair->isCompoundAssignmentOp())
    return operatorOf(*Pair) == Op;
  if (Pair->isAssignmentOp())
    return mentions(Part, rootOf(Other));
  const bool Scales =
      Op == GFX_OP_ADD &&
      (Pair->getOpcode() == BO_Mul || (Pair->getOpcode() == BO_Div && IsLeft &&
                                       Pair->getType()->isFloatingType())) &&
      none_of(namesIn(Other), [&](const DeclRefExpr *Name) {
        return findAccumulation(Function, variableOf(Name), Loop);
      });
  return (Scales || operatorOf(*Pair) == Op) &&
         isMerged(Function, Pair, Op, Loop);
}

bool isSetAside(const Uses &Function, const Expr *Part) {
  const auto *Store = dyn_cast_or_null<BinaryOperator>(userOf(Function, Part));
  return Store && Store->isAssignmentOp() &&
         Store->getRHS()->IgnoreParens() == Part &&
         wholeOf(Store->getLHS()).first;
}

} // namespace gfx
