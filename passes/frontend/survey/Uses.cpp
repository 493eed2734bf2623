#include "passes/frontend/survey/Uses.h"
#include "passes/frontend/survey/Privates.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gfx {

StringRef keyOf(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  const auto *First =
      Block ? dyn_cast_or_null<DeclStmt>(Block->body_front()) : nullptr;
  const auto *Mark =
      First ? dyn_cast<StaticAssertDecl>(*First->decl_begin()) : nullptr;
  const auto *Text =
      Mark ? dyn_cast_or_null<clang::StringLiteral>(Mark->getMessage())
           : nullptr;
  const StringRef Key = Text ? Text->getBytes() : "";
  for (StringRef Prefix :
       {HostPrefix, TargetPrefix, InnerPrefix, SharedPrefix, CriticalPrefix})
    if (Key.starts_with(Prefix))
      return Key;
  return "";
}

std::string quoted(const NamedDecl *D) {
  return "'" + D->getNameAsString() + "'";
}

SmallVector<const DeclRefExpr *> namesIn(const Stmt *Root) {
  SmallVector<const DeclRefExpr *> Names;
  walk(Root, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && isa<VarDecl>(Name->getDecl()) &&
        Name->isNonOdrUse() != NOUR_Unevaluated)
      Names.push_back(Name);
    return true;
  });
  return Names;
}

const Stmt *findIn(const Stmt *Root, function_ref<bool(const Stmt *)> Test) {
  const Stmt *Found = nullptr;
  walk(Root, [&](const Stmt *S) {
    if (!Found && Test(S))
      Found = S;
    return !Found;
  });
  return Found;
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

bool asksThreadNumber(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         (Callee->getName() == ThreadNumber ||
          Callee->getName() == FirstThread);
}

std::pair<const Expr *, const Expr *> wholeOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return {Member->getBase(), nullptr};
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return {Element->getBase(), Element->getIdx()};
  if (const auto *Follow = dyn_cast<UnaryOperator>(E);
      Follow && Follow->getOpcode() == UO_Deref)
    return {Follow->getSubExpr(), nullptr};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getNumArgs() <= 2 && isAccessor(*Call))
    return {Call->getArg(0),
            Call->getNumArgs() == 2 ? Call->getArg(1) : nullptr};
  return {};
}

const ValueDecl *rootOf(const Expr *E) {
  while (const Expr *Whole = wholeOf(E).first) {
    if (const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
        Member && isa<CXXThisExpr>(Whole->IgnoreParenImpCasts()))
      return Member->getMemberDecl();
    E = Whole;
  }
  return variableOf(E);
}

std::optional<GfxOp> operatorOf(const BinaryOperator &Pair) {
  const BinaryOperatorKind Kind =
      Pair.isCompoundAssignmentOp()
          ? BinaryOperator::getOpForCompoundAssignment(Pair.getOpcode())
          : Pair.getOpcode();
  constexpr std::pair<BinaryOperatorKind, GfxOp> Table[] = {
      {BO_Add, GFX_OP_ADD}, {BO_Sub, GFX_OP_ADD}, {BO_Mul, GFX_OP_MUL},
      {BO_And, GFX_OP_AND}, {BO_Or, GFX_OP_OR},   {BO_Xor, GFX_OP_XOR}};
  for (auto [Known, Op] : Table)
    if (Known == Kind)
      return Op;
  return std::nullopt;
}

static std::optional<Update> matchUpdate(const Expr *E) {
  if (const auto *Step = dyn_cast<UnaryOperator>(E);
      Step && Step->isIncrementDecrementOp())
    return Update{Step->getSubExpr(), GFX_OP_ADD, nullptr};
  const auto *Assignment = dyn_cast<BinaryOperator>(E);
  if (!Assignment || !Assignment->isAssignmentOp())
    return std::nullopt;
  const Expr *Target = Assignment->getLHS(), *Operand = Assignment->getRHS();
  std::optional<GfxOp> Op;
  const auto *Value = dyn_cast<BinaryOperator>(Operand->IgnoreParenImpCasts());
  const ValueDecl *Root = rootOf(Target);
  if (Assignment->isCompoundAssignmentOp()) {
    Op = operatorOf(*Assignment);
  } else if (Value && Root) {
    FoldingSetNodeID Written, Read;
    Target->IgnoreParenImpCasts()->Profile(Written, Root->getASTContext(),
                                           true);
    Value->getLHS()->IgnoreParenImpCasts()->Profile(Read, Root->getASTContext(),
                                                    true);
    Op = Written == Read ? operatorOf(*Value) : std::nullopt;
    Operand = Value->getRHS();
  }
  if (!Op)
    return std::nullopt;
  return Update{Target, *Op, Operand};
}

std::optional<Update> asUpdate(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const std::optional<Update> Found =
      E ? matchUpdate(E->IgnoreParenImpCasts()) : std::nullopt;
  if (!Found)
    return std::nullopt;
  // An integer that takes fractions is rounded at each step.
  const QualType Type = Found->Target->getType();
  const bool IsNumber =
      Type->isSpecificBuiltinType(BuiltinType::Float) ||
      Type->isSpecificBuiltinType(BuiltinType::Double) ||
      (Type->isBuiltinType() && Type->isIntegerType() &&
       !Type->isBooleanType() &&
       (!Found->Operand || Found->Operand->getType()->isIntegerType()));
  return IsNumber && !Type.isVolatileQualified() &&
                 !Found->Target->refersToBitField()
             ? Found
             : std::nullopt;
}

static const DeclContext *functionOf(const DeclContext *Scope) {
  while (isa<CapturedDecl>(Scope))
    Scope = Scope->getParent();
  return Scope;
}

Uses::Uses(const DeclContext *Owner)
    : Scope(functionOf(Owner)), Body(cast<Decl>(Scope)->getBody()),
      Parents(const_cast<Stmt *>(Body)) {
  walk(Body, [&](const Stmt *S) {
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Group->decls())
        Declarations[D] = S;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const Decl *D : Lambda->getCallOperator()->parameters())
        Declarations[D] = S;
    return true;
  });
  for (const DeclRefExpr *Name : namesIn(Body))
    Mentions[Name->getDecl()].push_back(Name);
}

const Stmt *Uses::parentOf(const Stmt *S) const {
  return Parents.getParentIgnoreParens(S);
}

const Stmt *Uses::around(const Stmt *S,
                         function_ref<bool(const Stmt *)> Test) const {
  do
    S = Parents.getParent(S);
  while (S && !Test(S));
  return S;
}

bool Uses::isIn(const Stmt *S, const Stmt *Outer) const {
  return S == Outer ||
         around(S, [&](const Stmt *Each) { return Each == Outer; });
}

bool Uses::isDeclaredIn(const VarDecl *Variable, const Stmt *Outer) const {
  const Stmt *Where = Declarations.lookup(Variable);
  return Where && isIn(Where, Outer);
}

bool Uses::isStatement(const Expr *E) const {
  const Stmt *S = E, *Parent = Parents.getParent(S);
  for (; isa_and_nonnull<ParenExpr, FullExpr>(Parent);
       Parent = Parents.getParent(S))
    S = Parent;
  if (const auto *List = dyn_cast_or_null<BinaryOperator>(Parent);
      List && List->isCommaOp())
    return S == List->getLHS() || isStatement(List);
  if (const auto *Choice = dyn_cast_or_null<IfStmt>(Parent))
    return S != Choice->getCond();
  if (const auto *Loop = dyn_cast_or_null<ForStmt>(Parent))
    return S != Loop->getCond();
  if (const auto *Loop = dyn_cast_or_null<WhileStmt>(Parent))
    return S != Loop->getCond();
  return isa_and_nonnull<CompoundStmt, SwitchCase, CXXForRangeStmt>(Parent) &&
         !isa_and_nonnull<StmtExpr>(Parents.getParent(Parent));
}

Use Uses::useOf(const Expr *Object) const {
  const Stmt *Parent = parentOf(Object);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent))
    return Cast->getCastKind() == CK_LValueToRValue ? Use::Load : Use::Other;
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Parent))
    return useOf(Choice);
  Use Kind = Use::Other;
  if (const auto *Step = dyn_cast_or_null<UnaryOperator>(Parent);
      Step && Step->isIncrementDecrementOp())
    Kind = Use::Update;
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Parent);
      Assignment && Assignment->isAssignmentOp() &&
      Assignment->getLHS()->IgnoreParens() == Object->IgnoreParens())
    Kind = Assignment->isCompoundAssignmentOp() ? Use::Update : Use::Store;
  // In C++, the result is the object again.
  const auto *Result = dyn_cast_or_null<Expr>(Parent);
  return Kind == Use::Other || !Result->isGLValue() || isStatement(Result) ||
                 useOf(Result) != Use::Other
             ? Kind
             : Use::Other;
}

ArrayRef<const DeclRefExpr *> Uses::mentionsOf(const VarDecl *Variable) const {
  const auto Found = Mentions.find(Variable);
  if (Found == Mentions.end())
    return {};
  return Found->second;
}

bool Uses::isUnreachable(const VarDecl *Variable) const {
  return Variable->hasLocalStorage() &&
         functionOf(Variable->getDeclContext()) == Scope &&
         all_of(mentionsOf(Variable), [&](const DeclRefExpr *Name) {
           return useOf(Name) != Use::Other || isGenerated(parentOf(Name));
         });
}

bool Uses::isGenerated(const Stmt *S) const {
  const SourceManager &SM = context().getSourceManager();
  return isa_and_nonnull<Expr>(S) && S->getBeginLoc().isValid() &&
         SM.getBufferName(SM.getSpellingLoc(S->getBeginLoc())) ==
             GeneratedBuffer;
}

} // namespace gfx
