// Finds code that needs a real team of threads.
//
// An offloaded loop has no thread ids, locks or thread-local variables.
#pragma once

#include "passes/frontend/construct/Construct.h"

namespace clang {
class Stmt;
} // namespace clang

namespace gfx {

/// The first thing in \p Region that needs a team, itself or through a callee.
/// With \p Wary, so does a function that is neither defined nor marked for the
/// device, or that is called through a pointer. The statements in \p Ignored
/// will not be in the real code.
std::optional<Refusal>
findTeamwork(const clang::Stmt *Region, bool Wary,
             const llvm::SmallPtrSetImpl<const clang::Stmt *> &Ignored);

} // namespace gfx
