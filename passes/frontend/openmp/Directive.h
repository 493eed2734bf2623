// Finds out which OpenMP directive a pragma is, from LLVM's tables.
#pragma once

#include "passes/frontend/construct/ClauseSyntax.h"
#include "passes/frontend/reader/TokenStream.h"
#include "llvm/Frontend/OpenMP/OMP.h"

namespace gfx::openmp {

using Kind = llvm::omp::Directive;
using enum llvm::omp::Directive;

/// Takes the directive that starts the input, with both its annotations.
TokenList takeDirective(TokenStream &In);
/// The directive \p Like, with \p Words in place of its own.
TokenList respell(TokenRange Like, TokenRange Words);

struct Directive {
  /// \p Pragma includes the annotations at its two ends.
  Directive(clang::Preprocessor &PP, TokenRange Pragma);

  bool has(Kind Leaf) const { return llvm::is_contained(Leaves, Leaf); }
  /// Whether it is one of these, and not combined with another.
  template <typename... Kinds> bool is(Kinds... Any) const {
    return Leaves.size() == 1 && (has(Any) || ...);
  }
  bool allows(llvm::omp::Clause Wanted) const;
  /// The Levels of a construct that it has.
  unsigned levels() const;

  /// Whether it is made of target, teams, parallel and the loop constructs.
  bool isCompute() const;
  /// Whether it is that, or has any other leaf that a team can run.
  bool isConstruct() const;
  /// Whether it is an executable directive that governs no statement.
  bool isStandalone() const;
  bool isData() const {
    return is(OMPD_target_data, OMPD_target_enter_data, OMPD_target_exit_data,
              OMPD_target_update);
  }
  bool isDeclareTarget() const {
    return is(OMPD_declare_target, OMPD_begin_declare_target,
              OMPD_end_declare_target);
  }
  bool governsLoop() const;
  /// Whether it is a parallel loop of the host that could be offloaded.
  bool isHostLoop() const;
  /// The same for a loop that the threads of a region around it share.
  bool isSharedLoop() const;

  SourceLocation Loc;
  /// As it is written, such as "target enter data".
  std::string Name;
  /// The directives that it combines, outermost first.
  llvm::SmallVector<Kind> Leaves;
  /// These live as long as the preprocessor.
  TokenRange Clauses;
};

} // namespace gfx::openmp
