// Finds the elements in which the threads of a host loop keep partial results.
//
//   partial[omp_get_thread_num()] += a[i];
//
// If the thread's number has no other use, every iteration may be the first
// thread's, and that thread's element is a reduction.
#pragma once

#include "passes/frontend/survey/Uses.h"

namespace gfx {

/// Whether the thread's number is all that \p Variable is ever given, and that
/// happens in \p Loop only if it is declared there.
bool holdsThreadNumber(const Uses &Function, const clang::VarDecl *Variable,
                       const clang::Stmt *Loop);

/// Adds each element of \p Loop to \p Found, as source text. Refuses any other
/// use of a thread's number.
std::optional<Refusal> findPartials(const Uses &Function,
                                    const clang::Stmt *Loop,
                                    std::map<std::string, GfxOp> &Found);

} // namespace gfx
