// A host loop, with the parallel region whose threads share it out.
#pragma once

#include "passes/frontend/survey/Uses.h"
#include "clang/AST/StmtOpenMP.h"

namespace gfx {

bool isParallel(const clang::Stmt *S);
/// Whether threads share out the iterations of \p S, offloaded or not.
bool isSharedOut(const clang::Stmt *S);
bool isSerialLoop(const clang::Stmt *S);
bool isExclusive(const clang::Stmt *S);
bool isForOneThread(const clang::Stmt *S);

template <typename... Clauses>
bool lists(const clang::Stmt *Directive, const clang::VarDecl *Variable) {
  return llvm::any_of(
      llvm::cast<clang::OMPExecutableDirective>(Directive)->clauses(),
      [&](const clang::OMPClause *Clause) {
        return llvm::isa<Clauses...>(Clause) &&
               llvm::any_of(Clause->children(), [&](const clang::Stmt *Item) {
                 return llvm::any_of(namesIn(Item), [&](const auto *Name) {
                   return Name->getDecl() == Variable;
                 });
               });
      });
}

struct TeamLoop {
  /// \p IsShared says that it is an 'omp for', and starts no threads itself.
  TeamLoop(const Uses &Function, const clang::Stmt *Loop, bool IsShared,
           Findings &Found)
      : Function(Function), Loop(Loop), IsShared(IsShared),
        Region(IsShared ? Function.around(Loop, isParallel) : nullptr),
        Found(Found) {}

  void object(Against Which, const clang::Stmt *At,
              const llvm::Twine &Reason) const;
  const clang::Stmt *scope() const { return Region ? Region : Function.body(); }

  /// Whether each thread of the region \p In, which may be unknown, has its
  /// own.
  bool isOfThread(const clang::VarDecl *Variable, const clang::Stmt *In) const;
  /// Whether it is the thread's, and outlasts the loop.
  bool isOutside(const clang::VarDecl *Variable) const;
  bool isChanged(const clang::VarDecl *Variable) const;
  /// Whether the loop's own clause reduces it, or what it points to.
  bool isReduced(const clang::VarDecl *Variable) const;

  const Uses &Function;
  const clang::Stmt *Loop;
  bool IsShared;
  /// The directive whose threads share the loop, if it is in this function.
  const clang::Stmt *Region;
  Findings &Found;
};

} // namespace gfx
