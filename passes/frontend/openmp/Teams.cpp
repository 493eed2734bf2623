//===- Teams.cpp - Find code that needs a real team of threads ------------===//

#include "passes/frontend/openmp/Teams.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {
namespace {

bool isTeamCall(StringRef Name) {
  return Name.starts_with("omp_") &&
         (Name.contains("thread_num") || Name.contains("team") ||
          Name.ends_with("_lock") || Name.ends_with("level") ||
          Name == "omp_get_num_threads" || Name == "omp_in_parallel");
}

/// Searches a declaration and all that it refers to.
class Search {
public:
  explicit Search(bool Wary) : Wary(Wary) {}

  /// What it is that needs a team; empty if nothing does.
  std::string run(const NamedDecl *Start) {
    std::string Found = visit(Start);
    while (Found.empty() && !Work.empty())
      Found = visit(Work.pop_back_val());
    return Found;
  }

private:
  std::string visit(const NamedDecl *D);
  std::string visit(const Stmt *S);

  bool Wary;
  SmallPtrSet<const Decl *, 16> Seen;
  SmallVector<const Stmt *> Work;
};

std::string Search::visit(const NamedDecl *D) {
  if (!Seen.insert(D).second)
    return "";
  std::string Name = "'" + D->getNameAsString() + "'";
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && (Variable->getTLSKind() != VarDecl::TLS_None ||
                   Variable->hasAttr<OMPThreadPrivateDeclAttr>()))
    return Name + ", of which each thread has its own";
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (!Function)
    return "";
  if (isTeamCall(D->getNameAsString()))
    return Name + ", which needs a team of threads";
  if (D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation()))
    return "";
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  if (const Stmt *Body = Function->getBody())
    Work.push_back(Body);
  else if (Wary && !Function->getBuiltinID() && !Function->isImplicit() &&
           !Function->isDefaulted() && !Function->isDeleted() &&
           !Function->getMostRecentDecl()->hasAttr<AnnotateAttr>())
    return Name + ", which is neither defined above nor marked for the device";
  return "";
}

std::string Search::visit(const Stmt *S) {
  if (!S)
    return "";
  if (isa<OMPExecutableDirective>(S) &&
      !isa<OMPAtomicDirective, OMPSimdDirective>(S))
    return "a function with OpenMP directives of its own";
  if (const auto *Call = dyn_cast<CallExpr>(S);
      Wary && Call && !Call->getDirectCallee() && !Call->isTypeDependent())
    return "a function that calls through a pointer";
  append_range(Work, S->children());
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return visit(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return visit(Member->getMemberDecl());
  if (const auto *Call = dyn_cast<CXXConstructExpr>(S))
    return visit(Call->getConstructor());
  return "";
}

} // namespace

void Names::add(Decl *D) {
  if (auto *Template = dyn_cast<TemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (!D)
    return;
  if (isa<FunctionDecl, VarDecl>(D)) {
    auto *Named = cast<NamedDecl>(D);
    if (!Named->getIdentifier())
      return;
    Declared[Named->getName()].push_back(Named);
    // The IR shows the marks of only those variables that the file defines.
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->hasExternalStorage() &&
        Variable->hasAttr<AnnotateAttr>())
      OnDevice.insert(Named->getName());
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    for (Decl *Member : Scope->noload_decls())
      add(Member);
  }
}

ArrayRef<NamedDecl *> Names::find(StringRef Name) const {
  auto Found = Declared.find(Name);
  if (Found == Declared.end())
    return {};
  return Found->second;
}

std::optional<Refusal> Names::findTeamwork(TokenRange Loop, bool Wary,
                                           bool IsCXX) const {
  Search Callees(Wary);
  bool InDirective = false;
  for (auto [Index, Tok] : enumerate(Loop)) {
    if (Tok.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      InDirective = Tok.is(tok::annot_pragma_openmp);
    if (InDirective || Tok.isNot(tok::identifier))
      continue;
    // In C++, this could as well be a type or a lambda.
    if (Wary && !IsCXX && Index + 1 < Loop.size() &&
        Loop[Index + 1].is(tok::l_paren) && !wordOf(Tok).starts_with("_") &&
        none_of(find(wordOf(Tok)), IsaPred<FunctionDecl>))
      return Refusal{Tok.getLocation(), "it calls through the pointer '" +
                                            wordOf(Tok).str() + "'"};
    if (isTeamCall(wordOf(Tok)))
      return Refusal{Tok.getLocation(), "it uses '" + wordOf(Tok).str() +
                                            "', which needs a team of threads"};
    for (const NamedDecl *D : find(wordOf(Tok)))
      if (std::string What = Callees.run(D); !What.empty())
        return Refusal{Tok.getLocation(), "it uses " + What};
  }
  return std::nullopt;
}

} // namespace gfx::openmp
