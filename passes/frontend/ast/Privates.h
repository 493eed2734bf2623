// Finds out how a region uses its private variables.
#pragma once

#include "passes/frontend/construct/Findings.h"
#include "clang/AST/Decl.h"

namespace gfx {

/// Adds \p Variable to those sets of \p Found that it belongs in, if it is one
/// that the lowering has declared for a private.
void surveyPrivate(const clang::VarDecl &Variable, const clang::Stmt *Region,
                   Findings &Found);

} // namespace gfx
