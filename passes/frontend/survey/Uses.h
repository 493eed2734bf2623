// Says what one function does with its variables, for the survey of its host
// loops.
#pragma once

#include "passes/frontend/construct/Findings.h"
#include "passes/frontend/survey/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

namespace gfx {

/// Empty unless \p S is a marked block.
llvm::StringRef keyOf(const clang::Stmt *S);

std::string quoted(const clang::NamedDecl *D);

/// The mentions of variables in \p Root that are evaluated, in order.
llvm::SmallVector<const clang::DeclRefExpr *> namesIn(const clang::Stmt *Root);

/// The first part of \p Root for which \p Test holds, or null.
const clang::Stmt *findIn(const clang::Stmt *Root,
                          llvm::function_ref<bool(const clang::Stmt *)> Test);

/// The variable that \p E is, or null.
const clang::VarDecl *variableOf(const clang::Expr *E);

/// Whether \p S calls omp_get_thread_num, or what stands for that.
bool asksThreadNumber(const clang::Stmt *S);

/// What \p E is a member or an element of, and any index; or nulls.
std::pair<const clang::Expr *, const clang::Expr *>
wholeOf(const clang::Expr *E);
/// The variable or the member of *this that the path \p E starts from, or null.
const clang::ValueDecl *rootOf(const clang::Expr *E);

/// That of a + b or of a += b, if a reduction can have it.
std::optional<GfxOp> operatorOf(const clang::BinaryOperator &Pair);

/// A statement such as x += e, x = x * e or ++x, on a number.
struct Update {
  const clang::Expr *Target;
  GfxOp Op;
  /// Null for ++ and --.
  const clang::Expr *Operand;
};
std::optional<Update> asUpdate(const clang::Stmt *S);

enum class Use {
  Load,
  Store,
  Update, ///< A compound assignment, ++ or --.
  Other   ///< Its address is taken, or may be.
};

class Uses {
public:
  /// For the function that is \p Owner, or that has the directive which is.
  explicit Uses(const clang::DeclContext *Owner);

  const clang::Stmt *body() const { return Body; }
  clang::ASTContext &context() const { return Scope->getParentASTContext(); }

  /// Passes over parentheses.
  const clang::Stmt *parentOf(const clang::Stmt *S) const;
  /// The nearest statement around \p S for which \p Test holds, or null.
  const clang::Stmt *
  around(const clang::Stmt *S,
         llvm::function_ref<bool(const clang::Stmt *)> Test) const;
  bool isIn(const clang::Stmt *S, const clang::Stmt *Outer) const;
  bool isDeclaredIn(const clang::VarDecl *Variable,
                    const clang::Stmt *Outer) const;
  /// Whether nothing takes the value of \p E.
  bool isStatement(const clang::Expr *E) const;

  Use useOf(const clang::Expr *Object) const;
  llvm::ArrayRef<const clang::DeclRefExpr *>
  mentionsOf(const clang::VarDecl *Variable) const;
  /// Whether it is a local variable that only its name leads to.
  bool isUnreachable(const clang::VarDecl *Variable) const;
  /// Whether \p S starts with code of the front end's.
  bool isGenerated(const clang::Stmt *S) const;

private:
  const clang::DeclContext *Scope;
  const clang::Stmt *Body;
  clang::ParentMap Parents;
  llvm::DenseMap<const clang::Decl *, const clang::Stmt *> Declarations;
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::DeclRefExpr *, 2>>
      Mentions;
};

} // namespace gfx
