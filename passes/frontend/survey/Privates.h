// Finds out how a region uses its private variables.
#pragma once

#include "passes/frontend/construct/Findings.h"
#include "clang/AST/ExprCXX.h"

namespace gfx {

/// Nothing, unless the lowering has declared \p Variable for a private.
std::optional<PrivateUse> surveyPrivate(const clang::VarDecl &Variable,
                                        const clang::Stmt *Region);

/// Whether \p Call is a [] or a -> that leaves its object as it is.
bool isAccessor(const clang::CXXOperatorCallExpr &Call);

} // namespace gfx
