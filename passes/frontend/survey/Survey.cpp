#include "passes/frontend/survey/Survey.h"
#include "passes/frontend/survey/Teamwork.h"

#include "passes/frontend/construct/Variables.h"
#include "passes/frontend/survey/Criticals.h"
#include "passes/frontend/survey/Partials.h"
#include "passes/frontend/survey/Privates.h"
#include "passes/frontend/survey/Schedules.h"
#include "passes/frontend/survey/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

bool isHiddenScalar(const DeclRefExpr &Name) {
  QualType Type = Name.getType();
  if (!Type->isScalarType() && !Type->isDependentType())
    return false;
  const ValueDecl *D = Name.getDecl();
  if (D->getType()->isReferenceType() || isa<BindingDecl>(D))
    return true;
  return !Type.isConstQualified() &&
         (Type->isAnyComplexType() ||
          Name.refersToEnclosingVariableOrCapture());
}

/// What \p S loads, or only names for a marker; or null.
const Expr *merelyRead(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
    return Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()
                                                    : nullptr;
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() ||
      Callee->getName() != "__gfx_variable")
    return nullptr;
  const auto *Address = dyn_cast<CallExpr>(Call->getArg(2)->IgnoreParenCasts());
  return Address ? Address->getArg(0) : nullptr;
}

OuterVariable describeOuter(const DeclRefExpr &Name) {
  const QualType Type = Name.getType();
  const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
  return {Type->isPointerType()  ? Category::Pointer
          : Type->isScalarType() ? Category::Scalar
                                 : Category::Aggregate,
          Variable && Variable->hasGlobalStorage(),
          Type.isConstant(Name.getDecl()->getASTContext()),
          Type->getBaseElementTypeUnsafe()->isRecordType(),
          !isHiddenScalar(Name)};
}

void findVariables(const Stmt *Region, const DeclContext *Owner,
                   Findings &Found) {
  SmallPtrSet<const Decl *, 16> Own;
  SmallPtrSet<const Expr *, 16> Harmless;
  auto IsOuter = [&](const ValueDecl *D) {
    const auto *Binding = dyn_cast<BindingDecl>(D);
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(Binding ? Binding->getDecomposedDecl() : D);
    return Variable && !Own.contains(Variable) &&
           !Variable->isExceptionVariable() && !Variable->isParameterPack() &&
           (Variable->isFileVarDecl() ||
            Variable->getDeclContext()->Encloses(Owner));
  };
  walk(Region, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      Own.insert(Declarations->decl_begin(), Declarations->decl_end());
    if (const Expr *Read = merelyRead(S))
      Harmless.insert(Read->IgnoreParens());
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if (!Name || Name->hasQualifier() || Name->hasExplicitTemplateArgs() ||
        Name->isNonOdrUse() == NOUR_Unevaluated || !IsOuter(Name->getDecl()))
      return true;
    const ValueDecl *D = Name->getDecl();
    if (!Name->isNonOdrUse())
      Found.Outer.try_emplace(D->getNameAsString(), describeOuter(*Name))
          .first->second.MayChange |= !Harmless.contains(Name);
    if (D->getMostRecentDecl()->hasAttr<AnnotateAttr>() &&
        !D->getDeclContext()->isFunctionOrMethod())
      Found.OnDevice.insert(D->getNameAsString());
    else if (isHiddenScalar(*Name))
      Found.HiddenScalars.insert(D->getNameAsString());
    return true;
  });
}

bool staysInThis(const Stmt *Region) {
  bool HasArray = false, MayLeave = false;
  walk(Region, [&](const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (!Member || !isa<FieldDecl>(Member->getMemberDecl()) ||
        !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      return !(MayLeave |= isa<CXXThisExpr>(S));
    // A trailing array of one element or none may really be longer.
    if (const clang::ArrayType *Array =
            Member->getType()->getAsArrayTypeUnsafe()) {
      const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
      (Fixed && Fixed->getSize().ugt(1) ? HasArray : MayLeave) = true;
    }
    return false;
  });
  return HasArray && !MayLeave;
}

/// Adds a region's own privates to \p Found, if there is one, and to \p Unmade
/// the declarations in it of copies that are not needed.
void findPrivates(const Stmt *Region, Findings *Found,
                  SmallPtrSetImpl<const Stmt *> &Unmade) {
  const Stmt *Copy = nullptr;
  walk(Region, [&](const Stmt *S) {
    if (S != Region && !keyOf(S).empty()) {
      findPrivates(S, nullptr, Unmade);
      return false;
    }
    const auto *Declarations = dyn_cast<DeclStmt>(S);
    const auto *Variable =
        Declarations ? dyn_cast<VarDecl>(*std::prev(Declarations->decl_end()))
                     : nullptr;
    if (!Variable)
      return true;
    const Stmt *Before =
        std::exchange(Copy, Variable->getName() == PossibleCopy ? S : nullptr);
    std::optional<PrivateUse> Use = surveyPrivate(*Variable, Region);
    if (Use && !Use->NeedsCopy && Before)
      Unmade.insert(Before);
    if (Use && Found) {
      PrivateUse &All = Found->Privates[Variable->getNameAsString()];
      All = {All.NeedsCopy || Use->NeedsCopy, All.IsCarried || Use->IsCarried,
             All.IsPlain && Use->IsPlain,
             All.IsConstructed || Use->IsConstructed};
    }
    return true;
  });
}

/// An instance has a variable for each element, all of one name.
bool isOfPack(const VarDecl *Variable) {
  const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  const FunctionDecl *Pattern =
      Owner ? Owner->getTemplateInstantiationPattern() : nullptr;
  return Variable->isParameterPack() ||
         (Pattern &&
          any_of(Pattern->parameters(), [&](const ParmVarDecl *Each) {
            return Each->isParameterPack() &&
                   Each->getDeclName() == Variable->getDeclName();
          }));
}

void findSteady(const Uses &Function, const Stmt *Region, Findings &Found) {
  for (const DeclRefExpr *Name : namesIn(Region)) {
    const auto *Variable = cast<VarDecl>(Name->getDecl());
    if (Function.isDeclaredIn(Variable, Region) || isOfPack(Variable))
      continue;
    const QualType Type = Variable->getType();
    if (Type->isLValueReferenceType() && Variable->hasLocalStorage() &&
        !Name->isNonOdrUse() && Function.around(Region, IsaPred<CapturedStmt>))
      Found.References.insert(Variable->getNameAsString());
    Found.Steady.try_emplace(Variable->getNameAsString(), true).first->second &=
        (Type->isArithmeticType() || Type->isPointerType()) &&
        !Type.isVolatileQualified() && !Type->isVariablyModifiedType() &&
        !Name->isNonOdrUse() && Function.useOf(Name) == Use::Load &&
        Function.isUnreachable(Variable);
  }
}

class Surveyor {
public:
  Surveyor(ASTContext &Context, bool HasLibomp)
      : SM(Context.getSourceManager()), Symbols(Context), HasLibomp(HasLibomp) {
  }

  void visit(const Decl *D);

  /// A template's own text counts only if it has no instance.
  Survey finish() {
    for (auto &Entry : Patterns)
      Instances.try_emplace(Entry.first(), std::move(Entry.second));
    return {std::move(Instances), std::move(Imports)};
  }

private:
  void noteCallees(const Teamwork &Work, bool IsInTarget);
  void visitBody(const Stmt *Body, const DeclContext *Owner);
  void visitRegion(const Stmt *Region, StringRef Key, const DeclContext *Owner);
  void visitHostLoop(const Stmt *Region, StringRef Key,
                     const DeclContext *Owner,
                     const SmallPtrSetImpl<const Stmt *> &Unmade,
                     Findings &Found, bool IsFirst);

  const SourceManager &SM;
  ASTNameGenerator Symbols;
  bool HasLibomp;
  StringMap<Findings> Instances, Patterns;
  std::set<std::string> Imports;
  SmallPtrSet<const Decl *, 32> Seen;
};

void Surveyor::noteCallees(const Teamwork &Work, bool IsInTarget) {
  for (StringRef Orphan : Work.Orphans)
    Instances[Orphan].NeedsTeam |= IsInTarget;
  for (const FunctionDecl *Callee : Work.Undefined)
    if (!Callee->isTemplated())
      Imports.insert(Symbols.getName(Callee));
}

void Surveyor::visitRegion(const Stmt *Region, StringRef Key,
                           const DeclContext *Owner) {
  auto [Entry, IsFirst] =
      (Owner->isDependentContext() ? Patterns : Instances).try_emplace(Key);
  Findings &Found = Entry->second;
  Found.StaysInThis = (IsFirst || Found.StaysInThis) && staysInThis(Region);
  SmallPtrSet<const Stmt *, 4> Unmade;
  findPrivates(Region, &Found, Unmade);
  if (Key.starts_with(HostPrefix) || Key.starts_with(SharedPrefix))
    return visitHostLoop(Region, Key, Owner, Unmade, Found, IsFirst);
  findVariables(Region, Owner, Found);
  if (Key.starts_with(InnerPrefix))
    return;
  const Teamwork Work = findTeamwork(Region, Caller::Target, Unmade);
  Found.NeedsTeam |= Work.NeedsTeam;
  Found.CountsTeams |= Work.CountsTeams;
  noteCallees(Work, /*IsInTarget=*/true);
  Found.object(Against::All, SM, Work.Why);
}

void Surveyor::visitHostLoop(const Stmt *Region, StringRef Key,
                             const DeclContext *Owner,
                             const SmallPtrSetImpl<const Stmt *> &Unmade,
                             Findings &Found, bool IsFirst) {
  Found.object(Against::All, SM,
               findTeamwork(Region, Caller::Host, Unmade).Why);
  // The host evaluates the loop's header, which may therefore call anything.
  walk(Region, [&](const Stmt *S) {
    if (!isa<ForStmt>(S))
      return true;
    const Teamwork Work = findTeamwork(S, Caller::WaryHost, Unmade);
    Found.object(Against::All, SM, Work.Why);
    Found.object(Against::Sole, SM, Work.Unseen);
    for (const FunctionDecl *Callee : Work.Undefined)
      if (!Callee->isTemplated())
        Found.Imports.insert(Symbols.getName(Callee));
    return false;
  });

  const Uses Function(Owner);
  findSteady(Function, Region, Found);
  const auto Earlier = std::pair(std::exchange(Found.Partials, {}),
                                 std::exchange(Found.Criticals, {}));
  Found.object(Against::All, SM,
               findPartials(Function, Region, Found.Partials));
  Found.object(Against::All, SM,
               findCriticals(Function, Region, Found.Criticals));
  const auto Own = std::pair(std::exchange(Found.Scratch, {}),
                             std::exchange(Found.Sums, {}));
  surveySchedule(Function, Region, Key.starts_with(SharedPrefix), HasLibomp,
                 Found);
  if (!IsFirst && (Earlier != std::pair(Found.Partials, Found.Criticals) ||
                   Own != std::pair(Found.Scratch, Found.Sums)))
    Found.object(Against::All, SM,
                 Refusal{{},
                         "the instances of its template update their results "
                         "in different ways"});
}

void Surveyor::visitBody(const Stmt *Body, const DeclContext *Owner) {
  walk(Body, [&](const Stmt *S) {
    if (StringRef Key = keyOf(S);
        !Key.empty() && !Key.starts_with(CriticalPrefix))
      visitRegion(S, Key, Owner);
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      visit(Captured->getCapturedDecl());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      visit(Lambda->getLambdaClass());
    return !isa<CapturedStmt, LambdaExpr>(S);
  });
}

void Surveyor::visit(const Decl *D) {
  if (const auto *Friend = dyn_cast<FriendDecl>(D))
    D = Friend->getFriendDecl();
  if (!D || !isa<DeclContext, TemplateDecl>(D) || !Seen.insert(D).second)
    return;
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    visit(Template->getTemplatedDecl());
    for (const FunctionDecl *Instance : Template->specializations())
      for (const FunctionDecl *Each : Instance->redecls())
        visit(Each);
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
    visit(Template->getTemplatedDecl());
    for (const Decl *Instance : Template->specializations())
      visit(Instance);
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function || Function->doesThisDeclarationHaveABody())
      visitBody(D->getBody(), Scope);
    // A team in another file may call it.
    if (Function && Function->doesThisDeclarationHaveABody() &&
        Function->getMostRecentDecl()->hasAttr<AnnotateAttr>())
      noteCallees(findTeamwork(Function->getBody(), Caller::Target,
                               SmallPtrSet<const Stmt *, 1>()),
                  /*IsInTarget=*/false);
    for (const Decl *Member : Scope->noload_decls())
      visit(Member);
  }
}

} // namespace

Survey surveyRegions(ASTContext &Context, bool HasLibomp) {
  Surveyor All(Context, HasLibomp);
  All.visit(Context.getTranslationUnitDecl());
  return All.finish();
}

} // namespace gfx
