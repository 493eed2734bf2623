#include "passes/frontend/ast/Teamwork.h"
#include "passes/frontend/construct/Order.h"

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

std::string quoted(const NamedDecl *D) {
  return "'" + D->getNameAsString() + "'";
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

/// Searches statements and all that they refer to.
class Search {
public:
  explicit Search(bool Wary) : Wary(Wary) {}

  std::optional<Refusal> run(const Stmt *Region,
                             const SmallPtrSetImpl<const Stmt *> &Ignored) {
    Work.push_back({Region, {}});
    while (!Work.empty()) {
      auto [S, Caller] = Work.pop_back_val();
      if (!S || Ignored.contains(S))
        continue;
      InCallee = Caller.isValid();
      Origin = InCallee ? Caller : S->getBeginLoc();
      size_t Start = Work.size();
      for (const Stmt *Child : S->children())
        Work.push_back({Child, Caller});
      std::reverse(Work.begin() + Start, Work.end());
      if (std::string Found = visit(S); !Found.empty())
        return Refusal{Origin, "it " + Found};
    }
    return std::nullopt;
  }

private:
  // These say what needs a team, or are empty if nothing does.
  std::string visit(const Stmt *S);
  std::string visitCall(const CallExpr &Call) const;
  std::string visitDeclarations(const DeclStmt &S);
  std::string visitUse(const NamedDecl *D);
  std::string visitFunction(const FunctionDecl *Function);
  std::string visitDestructor(QualType Type);

  void follow(const Stmt *S) { Work.push_back({S, Origin}); }

  bool Wary;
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
  if (isTeamCall(Function->getNameAsString()))
    return "uses " + quoted(Function) + ", which needs a team of threads";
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
    return IsKnown || !Wary ? ""
                            : "uses " + quoted(Function) +
                                  ", which is neither defined in this file "
                                  "nor marked for the device";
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
  const auto *Function = dyn_cast<FunctionDecl>(D);
  return Function ? visitFunction(Function) : "";
}

std::string Search::visitCall(const CallExpr &Call) const {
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

std::string Search::visit(const Stmt *S) {
  if (isa<OMPExecutableDirective>(S) &&
      !isa<OMPAtomicDirective, OMPSimdDirective>(S))
    return "uses a function with OpenMP directives of its own";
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

std::optional<Refusal>
findTeamwork(const Stmt *Region, bool Wary,
             const SmallPtrSetImpl<const Stmt *> &Ignored) {
  return Search(Wary).run(Region, Ignored);
}

} // namespace gfx
