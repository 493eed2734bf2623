#include "passes/frontend/survey/Criticals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

/// What \p S assigns to, increments or decrements; or null.
const Expr *targetOf(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

/// The variable or the member that \p S names, or null.
const ValueDecl *namedBy(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member ? Member->getMemberDecl() : nullptr;
}

bool onlyComputes(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return false;
  const Builtin::Context &Builtins = Callee->getASTContext().BuiltinInfo;
  const unsigned Id = Callee->getBuiltinID();
  return wholeOf(&Call).first || Callee->hasAttr<ConstAttr>() ||
         (Id && Builtins.isConstWithoutErrnoAndExceptions(Id)) ||
         (Callee->isInStdNamespace() && Callee->getIdentifier() &&
          is_contained({"min", "max", "abs", "fabs", "fmin", "fmax", "sqrt"},
                       Callee->getName()) &&
          all_of(Call.arguments(), [](const Expr *Argument) {
            return Argument->getType()->isArithmeticType();
          }));
}

/// Whether \p S itself has no effect, other than on its targetOf.
bool isPlain(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return onlyComputes(*Call);
  if (const auto *Group = dyn_cast<DeclStmt>(S))
    return all_of(Group->decls(), [](const Decl *D) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      return Variable && Variable->getType()->isArithmeticType();
    });
  return isa<CompoundStmt, IfStmt, NullStmt, DeclRefExpr, MemberExpr,
             ArraySubscriptExpr, ParenExpr, CastExpr, UnaryOperator,
             BinaryOperator, ConditionalOperator, IntegerLiteral,
             FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, CXXThisExpr,
             FullExpr, MaterializeTemporaryExpr, SubstNonTypeTemplateParmExpr,
             UnaryExprOrTypeTraitExpr>(S);
}

class CriticalFinder {
public:
  CriticalFinder(const Uses &Function, const Stmt *Loop)
      : Function(Function), Loop(Loop) {}

  std::optional<Refusal> run(std::map<std::string, std::vector<bool>> &Found);

private:
  bool isOwn(const ValueDecl *D) const;
  bool isFixed(const Expr *Target) const;
  bool addAtomic(const Stmt *S);
  const Stmt *addPlain(const Stmt *S);
  const Stmt *findConflict() const;

  const Uses &Function;
  const Stmt *Loop;
  /// The arrays that are updated atomically, and the expressions that do it.
  DenseMap<const ValueDecl *, GfxOp> Arrays;
  /// All that the sections evaluate, other than the paths to those arrays.
  SmallVector<const Stmt *> Rest;
  /// The assignments to fixed scalars.
  SmallVector<const Stmt *> Writes;
};

bool CriticalFinder::isOwn(const ValueDecl *D) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->hasLocalStorage() &&
         Function.isDeclaredIn(Variable, Loop);
}

/// Whether it is a number from outside the loop, or such a member.
bool CriticalFinder::isFixed(const Expr *Target) const {
  const Expr *Part = Target->IgnoreParens();
  for (; const auto *Member = dyn_cast<MemberExpr>(Part);
       Part = Member->getBase()->IgnoreParenImpCasts())
    if (Member->isArrow() &&
        !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      return false;
  return Target->getType()->isArithmeticType() &&
         !Target->getType().isVolatileQualified() &&
         (isa<CXXThisExpr>(Part) ||
          (variableOf(Part) && !isOwn(variableOf(Part))));
}

bool CriticalFinder::addAtomic(const Stmt *S) {
  const std::optional<Update> Change = asUpdate(S);
  if (!Change || isFixed(Change->Target) || variableOf(Change->Target))
    return false;
  const ValueDecl *Root = rootOf(Change->Target);
  const uint64_t Bits =
      Function.context().getTypeSize(Change->Target->getType());
  auto HasEffect = [](const Stmt *Part) {
    return !isPlain(Part) || targetOf(Part);
  };
  // A pointer of the loop's own may lead to what another statement reads.
  if (!Root || isOwn(Root) || Bits > 64 || findIn(Change->Target, HasEffect) ||
      findIn(Change->Operand, HasEffect) ||
      Arrays.try_emplace(Root, Change->Op).first->second != Change->Op)
    return false;
  Rest.push_back(Change->Operand);
  for (const Expr *Part = Change->Target; Part; Part = wholeOf(Part).first)
    Rest.push_back(wholeOf(Part).second);
  return true;
}

/// Returns the first part of \p S that needs the lock, or null.
const Stmt *CriticalFinder::addPlain(const Stmt *S) {
  Rest.push_back(S);
  return findIn(S, [&](const Stmt *Part) {
    const Expr *Target = targetOf(Part);
    if (!Target)
      return !isPlain(Part);
    if (const VarDecl *Variable = variableOf(Target);
        isOwn(Variable) && !Variable->getType()->isReferenceType())
      return false;
    Writes.push_back(Part);
    return !isFixed(Target);
  });
}

const Stmt *CriticalFinder::findConflict() const {
  SmallPtrSet<const ValueDecl *, 8> Written, Roots, Read;
  for (const Stmt *Write : Writes) {
    Written.insert(namedBy(targetOf(Write)->IgnoreParens()));
    Roots.insert(rootOf(targetOf(Write)));
  }
  for (const Stmt *Root : Rest)
    if (const Stmt *Found = findIn(Root, [&](const Stmt *S) {
          if (namedBy(S) && Function.useOf(cast<Expr>(S)) != Use::Store)
            Read.insert(namedBy(S));
          return Arrays.contains(namedBy(S));
        }))
      return Found;
  // The pass lets any iteration have the last word on a scalar that none reads,
  // so two of those might not match. A test of one that changes rules that out.
  auto TestsWritten = [&](const Stmt *S) {
    const auto *Choice = dyn_cast<IfStmt>(S);
    return Choice && findIn(Choice->getCond(), [&](const Stmt *Part) {
             return Written.contains(namedBy(Part));
           });
  };
  for (const Stmt *Write : Writes)
    if ((Written.size() > 1 || Roots.size() > 1) &&
        !Read.contains(namedBy(targetOf(Write)->IgnoreParens())) &&
        !Function.around(Write, [&](const Stmt *S) {
          return TestsWritten(S) && Function.isIn(S, Loop);
        }))
      return Write;
  return nullptr;
}

std::optional<Refusal>
CriticalFinder::run(std::map<std::string, std::vector<bool>> &Found) {
  const Stmt *Cause = nullptr;
  walk(Loop, [&](const Stmt *S) {
    if (Cause || !keyOf(S).starts_with(CriticalPrefix))
      return !Cause;
    const Stmt *Whole = cast<CompoundStmt>(S)->body_back();
    if (Function.around(S, [](const Stmt *Outer) {
          return isa<LambdaExpr>(Outer) || !keyOf(Outer).empty();
        }) != Loop)
      Cause = Whole;
    SmallVector<const Stmt *> Statements = {Whole};
    if (const auto *Block = dyn_cast<CompoundStmt>(Whole))
      Statements.assign(Block->body_begin(), Block->body_end());
    std::vector<bool> Atomic;
    for (const Stmt *Each : Statements) {
      Atomic.push_back(addAtomic(Each));
      if (!Atomic.back() && !Cause)
        Cause = addPlain(Each);
    }
    // One macro may write the same section twice.
    if (Found.try_emplace(keyOf(S).str(), Atomic).first->second != Atomic)
      Cause = Whole;
    return false;
  });
  Cause = Cause ? Cause : findConflict();
  if (!Cause)
    return std::nullopt;
  return Refusal{Cause->getBeginLoc(),
                 "'omp critical' guards more than reductions and simple "
                 "updates of elements"};
}

} // namespace

std::optional<Refusal>
findCriticals(const Uses &Function, const Stmt *Loop,
              std::map<std::string, std::vector<bool>> &Found) {
  return CriticalFinder(Function, Loop).run(Found);
}

} // namespace gfx
