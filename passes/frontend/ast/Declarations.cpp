#include "passes/frontend/ast/Declarations.h"
#include "passes/frontend/cilk/Attributes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace gfx {

static bool hasAnnotation(const Decl &D, StringRef Text) {
  return llvm::any_of(D.specific_attrs<AnnotateAttr>(), [&](const auto *A) {
    return A->getAnnotation() == Text;
  });
}

bool Declarations::inheritsMark(const Decl &D) const {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!isa<FunctionDecl>(D) && !(Variable && Variable->isFileVarDecl()))
    return false;
  for (const DeclContext *Scope = D.getDeclContext(); Scope->isRecord();
       Scope = Scope->getParent())
    if (hasAnnotation(*cast<Decl>(Scope), TargetAnnotation))
      return true;
  return Ranges.contains(D.getLocation());
}

void Declarations::visit(Decl *D) {
  if (const auto *Friend = dyn_cast<FriendDecl>(D))
    D = Friend->getFriendDecl();
  if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (!D || D->isInvalidDecl())
    return;

  ASTContext &Context = D->getASTContext();
  if (hasAnnotation(*D, KernelAnnotation))
    Kernels.insert(D);
  else if (!isa<NamespaceDecl, LinkageSpecDecl>(D) &&
           Context.getSourceManager().isInSystemHeader(D->getLocation()))
    return;
  else if (inheritsMark(*D) && !hasAnnotation(*D, TargetAnnotation))
    D->addAttr(AnnotateAttr::CreateImplicit(Context, TargetAnnotation, nullptr,
                                            0, D->getLocation()));

  if (const auto *Scope = dyn_cast<DeclContext>(D))
    for (Decl *Member : Scope->noload_decls())
      visit(Member);
}

} // namespace gfx
