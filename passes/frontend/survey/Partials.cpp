#include "passes/frontend/survey/Partials.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

class PartialFinder : PrinterHelper {
public:
  PartialFinder(const Uses &Function, const Stmt *Loop)
      : Function(Function), Loop(Loop) {}

  std::optional<Refusal> run(std::map<std::string, GfxOp> &Found);

private:
  bool isNumber(const Stmt *S) const;
  bool isFixedIndex(const Expr *Index) const;
  bool isPartial(const Expr *Element) const;
  bool setsNumber(const Stmt *S) const;
  bool handledStmt(Stmt *S, raw_ostream &Out) override;

  const Uses &Function;
  const Stmt *Loop;
};

bool PartialFinder::isNumber(const Stmt *S) const {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  const VarDecl *Variable = Name ? variableOf(Name) : nullptr;
  return Variable ? holdsThreadNumber(Function, Variable, Loop)
                  : asksThreadNumber(S);
}

/// Whether \p Index is made of constants and of the thread's number.
bool PartialFinder::isFixedIndex(const Expr *Index) const {
  Index = Index->IgnoreParenImpCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(Index);
      Sum && is_contained({BO_Add, BO_Mul, BO_Shl}, Sum->getOpcode()))
    return isFixedIndex(Sum->getLHS()) && isFixedIndex(Sum->getRHS());
  return isNumber(Index) || (!Index->isValueDependent() &&
                             Index->isEvaluatable(Function.context()));
}

/// Whether \p Element depends on the thread, and on nothing else that varies.
bool PartialFinder::isPartial(const Expr *Element) const {
  for (const Expr *Part = Element; Part; Part = wholeOf(Part).first)
    if (const Expr *Index = wholeOf(Part).second; Index && !isFixedIndex(Index))
      return false;
  const ValueDecl *Root = rootOf(Element);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Root);
  return Root && !isNumber(Element->IgnoreParens()) &&
         !(Variable && Function.isDeclaredIn(Variable, Loop)) &&
         findIn(Element, [&](const Stmt *S) { return isNumber(S); });
}

bool PartialFinder::setsNumber(const Stmt *S) const {
  const auto *Assignment = dyn_cast<BinaryOperator>(S);
  return Assignment && Assignment->getOpcode() == BO_Assign &&
         isNumber(Assignment->getLHS()) && Function.isStatement(Assignment);
}

/// The text is for the start of the body, before the loop's own variables.
bool PartialFinder::handledStmt(Stmt *S, raw_ostream &Out) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E || !E->getType()->isIntegralOrEnumerationType() ||
      E->isValueDependent())
    return false;
  if (Expr::EvalResult Known; E->EvaluateAsInt(Known, Function.context())) {
    Out << Known.Val.getInt();
    return true;
  }
  if (!isNumber(S) ||
      (variableOf(E) && !Function.isDeclaredIn(variableOf(E), Loop)))
    return false;
  Out << "0";
  return true;
}

std::optional<Refusal> PartialFinder::run(std::map<std::string, GfxOp> &Found) {
  // What is left of the loop without these must not mention a number or a root.
  SmallPtrSet<const Stmt *, 8> Explained;
  DenseMap<const ValueDecl *, GfxOp> Roots;
  walk(Loop, [&](const Stmt *S) {
    if (setsNumber(S))
      Explained.insert(S);
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Group->decls())
        if (const auto *Own = dyn_cast<VarDecl>(D);
            Own && holdsThreadNumber(Function, Own, Loop))
          Explained.insert(Own->getInit());
    const std::optional<Update> Change = asUpdate(S);
    if (!Change || !Function.isStatement(cast<Expr>(S)) ||
        !isPartial(Change->Target) ||
        Roots.try_emplace(rootOf(Change->Target), Change->Op).first->second !=
            Change->Op)
      return !isa<LambdaExpr>(S);
    std::string Text;
    raw_string_ostream Out(Text);
    Change->Target->printPretty(Out, this,
                                Function.context().getPrintingPolicy());
    Found.emplace(Text, Change->Op);
    Explained.insert(Change->Target);
    if (const auto *Plain =
            dyn_cast<BinaryOperator>(cast<Expr>(S)->IgnoreParenImpCasts());
        Plain && Plain->getOpcode() == BO_Assign)
      Explained.insert(
          cast<BinaryOperator>(Plain->getRHS()->IgnoreParenImpCasts())
              ->getLHS());
    return true;
  });

  std::optional<Refusal> Why;
  walk(Loop, [&](const Stmt *S) {
    if (Why || Explained.contains(S))
      return false;
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    const ValueDecl *D = Name     ? Name->getDecl()
                         : Member ? Member->getMemberDecl()
                                  : nullptr;
    if (Roots.contains(D))
      Why = {S->getBeginLoc(),
             "it uses " + quoted(D) +
                 " for more than one kind of update of its thread's element"};
    else if (isNumber(S) &&
             !(Name && Function.isGenerated(Function.parentOf(S))))
      Why = {S->getBeginLoc(), "it uses 'omp_get_thread_num' for more than to "
                               "choose one element to add to"};
    else if (D && D->getIdentifier() && D->getName() == FirstThread)
      Why = {S->getBeginLoc(),
             "it uses 'omp_get_thread_num' without calling it"};
    return true;
  });
  return Why;
}

} // namespace

bool holdsThreadNumber(const Uses &Function, const VarDecl *Variable,
                       const Stmt *Loop) {
  const Expr *First = Variable->getInit();
  bool IsGiven = First != nullptr;
  if (!Variable->getType()->isIntegerType() || isa<ParmVarDecl>(Variable) ||
      (First && !asksThreadNumber(First->IgnoreParenCasts())) ||
      !Function.isUnreachable(Variable))
    return false;
  for (const DeclRefExpr *Name : Function.mentionsOf(Variable)) {
    const Stmt *Parent = Function.parentOf(Name);
    if (Function.useOf(Name) == Use::Load || Function.isGenerated(Parent))
      continue;
    if (Function.useOf(Name) != Use::Store ||
        !asksThreadNumber(
            cast<BinaryOperator>(Parent)->getRHS()->IgnoreParenCasts()) ||
        Function.isIn(Name, Loop) != Function.isDeclaredIn(Variable, Loop))
      return false;
    IsGiven = true;
  }
  return IsGiven;
}

std::optional<Refusal> findPartials(const Uses &Function, const Stmt *Loop,
                                    std::map<std::string, GfxOp> &Found) {
  return PartialFinder(Function, Loop).run(Found);
}

} // namespace gfx
