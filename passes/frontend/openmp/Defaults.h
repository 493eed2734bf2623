// Gives the variables that a construct does not list the clauses that its
// 'default' and 'defaultmap' imply, or that a task does.
#pragma once

#include "passes/frontend/openmp/Clauses.h"

namespace gfx::openmp {

/// For a target whose statement is \p Body.
void applyDefaultMaps(const Unit &File, Region &R, const Findings &Found,
                      TokenRange Body);

/// For any construct. Without a 'default' that decides it, a variable is
/// firstprivate if it \p IsOfThread.
void applyDefault(
    Region &R, const Findings &Found, TokenRange Body,
    llvm::function_ref<bool(const std::string &, const OuterVariable &)>
        IsOfThread = {});

} // namespace gfx::openmp
