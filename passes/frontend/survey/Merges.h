// Tells whether the threads of a region only combine what a loop has left with
// each of them. It then makes no difference that thread 0 has all of it:
//
//   total += mine * step;    a merge      printf("%g", sum / count);    none
#pragma once

#include "passes/frontend/survey/Uses.h"

namespace gfx {

/// The one operator by which \p Loop adds to \p Variable or its parts, if any.
std::optional<GfxOp> findAccumulation(const Uses &Function,
                                      const clang::VarDecl *Variable,
                                      const clang::Stmt *Loop);

/// Whether the value of \p Part only goes into a total, with \p Op. Without an
/// operator, it may be a minimum, a maximum or a flag.
bool isMerged(const Uses &Function, const clang::Expr *Part,
              std::optional<GfxOp> Op, const clang::Stmt *Loop);

/// Whether it is only stored in an element or a member, as in all[t] = mine.
bool isSetAside(const Uses &Function, const clang::Expr *Part);

} // namespace gfx
