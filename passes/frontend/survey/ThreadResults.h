// Sorts the variables of a region's threads that one of its loops changes: into
// scratch, sums that are only merged, and results that a thread may look at.
#pragma once

#include "passes/frontend/survey/TeamLoop.h"

namespace gfx {

/// Either may be null.
struct ThreadResults {
  const clang::DeclRefExpr *First;
  /// One that its thread does more with than to merge it or store it.
  const clang::DeclRefExpr *Misused;
};

/// Notes the first two kinds in the findings, and adds the third to \p
/// Differing.
ThreadResults
findThreadResults(const TeamLoop &Given,
                  llvm::SmallPtrSetImpl<const clang::VarDecl *> &Differing);

} // namespace gfx
