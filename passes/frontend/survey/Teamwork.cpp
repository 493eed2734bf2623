#include "passes/frontend/survey/Teamwork.h"
#include "passes/frontend/construct/Order.h"

#include "passes/common/Frontend.h"
#include "passes/frontend/construct/Findings.h"
#include "passes/frontend/survey/Uses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gfx {
namespace {

bool isTeamCall(StringRef Name) {
  return Name.starts_with("omp_") &&
         (Name.contains("thread") || Name.contains("team") ||
          Name.ends_with("_lock") || Name.ends_with("level") ||
          Name == "omp_in_parallel");
}

/// Whether the object's type, which only a run knows, picks the callee.
bool isVirtual(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  if (!Method || !Method->isVirtual())
    return false;
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  if (Member ? Member->hasQualifier() : !isa<CXXOperatorCallExpr>(Call))
    return false;
  return Method->getDevirtualizedMethod(
             Member ? Member->getBase() : Call.getArg(0), false) != Method;
}

/// clang would choose it by the directives that it sees, and it sees none.
bool hasVariantForConstruct(const FunctionDecl &Function) {
  return any_of(Function.specific_attrs<OMPDeclareVariantAttr>(),
                [](OMPDeclareVariantAttr *Variant) {
                  return any_of(
                      Variant->getTraitInfo().Sets, [](const OMPTraitSet &Set) {
                        return Set.Kind == omp::TraitSet::construct &&
                               !(Set.Selectors.size() == 1 &&
                                 Set.Selectors[0].Kind ==
                                     omp::TraitSelector::construct_target) &&
                               Set.Selectors.back().Kind !=
                                   omp::TraitSelector::construct_dispatch;
                      });
                });
}

/// Whether \p Call marks a reduction of a type that the pass has no operator
/// for.
bool reducesOtherType(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      Callee->getName() != "__gfx_variable" ||
      Call.getArg(1)->isValueDependent())
    return false;
  auto Operand = [&](unsigned Index) {
    return Call.getArg(Index)->getIntegerConstantExpr(Callee->getASTContext());
  };
  const std::optional<APSInt> Op = Operand(0), Type = Operand(1);
  return Op && Type && *Op > int64_t(GFX_OP_LAST) &&
         *Type == int64_t(GFX_TYPE_OTHER);
}

/// Searches statements and all that they refer to.
class Search {
public:
  explicit Search(Caller From)
      : Wary(From == Caller::WaryHost), InTarget(From == Caller::Target) {}

  Teamwork run(const Stmt *Region,
               const SmallPtrSetImpl<const Stmt *> &Ignored) {
    Work.push_back({Region, {}});
    while (!Work.empty()) {
      auto [S, Call] = Work.pop_back_val();
      if (!S || Ignored.contains(S))
        continue;
      InCallee = Call.isValid();
      Origin = InCallee ? Call : S->getBeginLoc();
      size_t Start = Work.size();
      for (const Stmt *Child : S->children())
        Work.push_back({Child, Call});
      std::reverse(Work.begin() + Start, Work.end());
      if (std::string Found = visit(S); !Found.empty() && !Result.Why)
        Result.Why = {Origin, "it " + Found};
    }
    return Result;
  }

private:
  // These say what cannot be offloaded, or are empty.
  std::string visit(const Stmt *S);
  std::string visitCall(const CallExpr &Call);
  std::string visitDirective(const OMPExecutableDirective &Directive) const;
  std::string visitDeclarations(const DeclStmt &S);
  std::string visitUse(const NamedDecl *D);
  std::string visitFunction(const FunctionDecl *Function);
  std::string visitDestructor(QualType Type);

  void follow(const Stmt *S) { Work.push_back({S, Origin}); }

  bool Wary, InTarget;
  Teamwork Result;
  bool InCallee = false;
  /// The place in the region's own text that has led here.
  SourceLocation Origin;
  SmallPtrSet<const Decl *, 16> Seen;
  SmallVector<std::pair<const Stmt *, SourceLocation>> Work;
};

std::string Search::visitDestructor(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
             ? visitUse(Class->getDestructor())
             : "";
}

std::string Search::visitFunction(const FunctionDecl *Function) {
  const std::string Name = Function->getNameAsString();
  if (InTarget && is_contained(TeamQueries, Name)) {
    Result.NeedsTeam = true;
    Result.CountsTeams |=
        Name == "omp_get_team_num" || Name == "omp_get_num_teams";
    return "";
  }
  if (isTeamCall(Name))
    return "uses " + quoted(Function) +
           (InTarget ? ", which only the host's threads can"
                     : ", which needs a team of threads");
  if (InTarget && hasVariantForConstruct(*Function))
    return "uses " + quoted(Function) +
           ", which has a variant for a construct other than 'target'";
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = Function->getBody(Definition);
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Pattern && !Body)
    Body = Pattern->getBody(Definition);
  if (!Body) {
    const SourceManager &SM = Function->getASTContext().getSourceManager();
    bool IsKnown = Function->getBuiltinID() || Function->isImplicit() ||
                   Function->isDefaulted() || Function->isDeleted() ||
                   any_of(Function->redecls(), [&](const FunctionDecl *Each) {
                     return Each->hasAttr<AnnotateAttr>() ||
                            SM.isInSystemHeader(Each->getLocation());
                   });
    if (!IsKnown)
      Result.Undefined.push_back(Function);
    if (!IsKnown && !Result.Unseen)
      Result.Unseen = {Origin, "it uses " + quoted(Function) +
                                   ", which is neither defined in this file "
                                   "nor marked for the device"};
    return "";
  }
  follow(Body);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      follow(Member->getInit());
  std::string Found;
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition)) {
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      Found = Found.empty() ? visitDestructor(Field->getType()) : Found;
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      Found = Found.empty() ? visitDestructor(Base.getType()) : Found;
  }
  return Found;
}

std::string Search::visitUse(const NamedDecl *D) {
  if (!D || !Seen.insert(D).second)
    return "";
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && any_of(Variable->redecls(), [](const VarDecl *Each) {
        return Each->getTLSKind() != VarDecl::TLS_None ||
               Each->hasAttr<OMPThreadPrivateDeclAttr>();
      }))
    return "uses " + quoted(D) + ", of which each thread has its own";
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && Variable->hasGlobalStorage())
    if (const auto *Place =
            Variable->getMostRecentDecl()->getAttr<OMPAllocateDeclAttr>();
        Place &&
        Place->getAllocatorType() == OMPAllocateDeclAttr::OMPPTeamMemAlloc)
      return "uses " + quoted(D) +
             ", of which each team has its own: declare that in the region";
  const auto *Function = dyn_cast<FunctionDecl>(D);
  return Function ? visitFunction(Function) : "";
}

std::string Search::visitCall(const CallExpr &Call) {
  Result.NeedsTeam |= !InCallee && reducesOtherType(Call);
  if (!Wary || Call.isInstantiationDependent() ||
      isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens()) ||
      (Call.getDirectCallee() && !isVirtual(Call)))
    return "";
  if (InCallee)
    return "uses a function that calls through a pointer";
  const auto *Callee = dyn_cast_or_null<NamedDecl>(Call.getCalleeDecl());
  if (Call.getDirectCallee())
    return "calls the virtual function " + quoted(Callee);
  return Callee ? "calls through the pointer " + quoted(Callee)
                : "calls through a pointer";
}

std::string Search::visitDeclarations(const DeclStmt &S) {
  for (const Decl *D : S.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable)
      continue;
    // A kernel would inline that loop, and lose its clauses.
    if (InCallee && Variable->getIdentifier() &&
        Variable->getName().starts_with(AskedPrefix))
      return "uses a function whose own loop may ask for one thread";
    if (std::string Found = visitDestructor(Variable->getType());
        !Found.empty())
      return Found;
  }
  return "";
}

std::string
Search::visitDirective(const OMPExecutableDirective &Directive) const {
  if (isa<OMPAtomicDirective, OMPSimdDirective>(Directive))
    return "";
  if (!InTarget)
    return "uses a function with OpenMP directives of its own";
  return isOpenMPTaskingDirective(Directive.getDirectiveKind()) ||
                 isa<OMPTaskgroupDirective, OMPTaskwaitDirective>(Directive)
             ? "uses a function that has tasks"
             : "";
}

std::string Search::visit(const Stmt *S) {
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
    return visitDirective(*Directive);
  if (const auto *Text = dyn_cast<clang::StringLiteral>(S);
      Text && Text->getBytes().starts_with(OrphanPrefix)) {
    Result.Orphans.push_back(Text->getBytes());
    Result.NeedsTeam = true;
  }
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    follow(Captured->getCapturedStmt());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    follow(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    follow(Default->getExpr());
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return visitCall(*Call);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return visitDeclarations(*Declarations);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->isNonOdrUse() ? "" : visitUse(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->isNonOdrUse() ? "" : visitUse(Member->getMemberDecl());
  if (const auto *Call = dyn_cast<CXXConstructExpr>(S))
    return visitUse(Call->getConstructor());
  if (const auto *Call = dyn_cast<CXXInheritedCtorInitExpr>(S))
    return visitUse(Call->getConstructor());
  if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S))
    return visitDestructor(Temporary->getType());
  if (const auto *New = dyn_cast<CXXNewExpr>(S))
    return visitUse(New->getOperatorNew());
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S))
    return visitUse(Delete->getOperatorDelete());
  return "";
}

} // namespace

Teamwork findTeamwork(const Stmt *Region, Caller From,
                      const SmallPtrSetImpl<const Stmt *> &Ignored) {
  return Search(From).run(Region, Ignored);
}

} // namespace gfx
