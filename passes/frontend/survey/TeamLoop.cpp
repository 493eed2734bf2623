#include "passes/frontend/survey/TeamLoop.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;

namespace gfx {

bool isParallel(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  return Directive && isOpenMPParallelDirective(Directive->getDirectiveKind());
}

bool isSharedOut(const Stmt *S) {
  return keyOf(S).starts_with(SharedPrefix) ||
         keyOf(S).starts_with(HostPrefix) ||
         (isa<OMPLoopDirective>(S) && !isa<OMPSimdDirective>(S));
}

bool isSerialLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool isExclusive(const Stmt *S) {
  return isa<OMPCriticalDirective, OMPAtomicDirective>(S) ||
         keyOf(S).starts_with(CriticalPrefix);
}

bool isForOneThread(const Stmt *S) {
  return isa<OMPMasterDirective, OMPMaskedDirective, OMPSingleDirective>(S);
}

void TeamLoop::object(Against Which, const Stmt *At,
                      const Twine &Reason) const {
  Found.object(Which, Function.context().getSourceManager(),
               Refusal{At->getBeginLoc(), Reason.str()});
}

bool TeamLoop::isOfThread(const VarDecl *Variable, const Stmt *In) const {
  if (!In)
    return Variable->hasLocalStorage();
  return (Variable->hasLocalStorage() && Function.isDeclaredIn(Variable, In)) ||
         lists<OMPPrivateClause, OMPFirstprivateClause, OMPReductionClause>(
             In, Variable);
}

bool TeamLoop::isOutside(const VarDecl *Variable) const {
  return IsShared && isOfThread(Variable, Region) &&
         !Function.isDeclaredIn(Variable, Loop) &&
         !Variable->getName().starts_with("__gfx_");
}

bool TeamLoop::isChanged(const VarDecl *Variable) const {
  return any_of(Function.mentionsOf(Variable), [&](const DeclRefExpr *Name) {
    return is_contained({Use::Store, Use::Update}, Function.useOf(Name)) &&
           Function.isIn(Name, Loop);
  });
}

bool TeamLoop::isReduced(const VarDecl *Variable) const {
  return findIn(Loop, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && Callee->getIdentifier() &&
           Callee->getName() == "__gfx_variable" &&
           any_of(namesIn(Call->getArg(2)), [&](const DeclRefExpr *Name) {
             return Name->getDecl() == Variable;
           });
  });
}

} // namespace gfx
