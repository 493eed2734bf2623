// Parses the clauses of an OpenMP directive into a construct.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// A construct, with what only OpenMP has to settle before it is lowered.
struct Region : Construct {
  /// Whether a clause says how \p Name is shared.
  bool lists(llvm::StringRef Name) const { return Listed.contains(Name.str()); }

  /// Only real teams and threads can run it.
  bool NeedsTeam = false;
  /// The first clause that keeps a host loop on the host.
  std::optional<Refusal> OnlyInTarget;
  std::set<std::string> Listed;
  /// The words in 'default', 'defaultmap' and 'bind'.
  llvm::StringRef Default, Bind;
  std::map<Category, llvm::StringRef> DefaultMaps;
  /// Whole clauses, for the host's tasks.
  std::vector<TokenRange> Depends;
};

/// Adds the levels of \p D to \p Result, and its clauses up to the first that
/// is wrong or unsupported. Directives that nest directly may share one
/// construct.
std::optional<Refusal> addDirective(const Unit &File, const Directive &D,
                                    Region &Result);

} // namespace gfx::openmp
