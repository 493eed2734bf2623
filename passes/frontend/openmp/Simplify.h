// Takes out of a statement the directives that need no lowering of their own.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// Replaces the next statement of the input, which is in the constructs with
/// the leaves \p Around, from the target inwards. Each metadirective becomes
/// its variants. In a target, directives that have no effect there are dropped.
void simplifyStatement(const Context &Shared, llvm::ArrayRef<Kind> Around);

/// Whether a variant of the metadirective \p Meta governs no statement.
bool hasStandaloneVariant(clang::Preprocessor &PP, const Directive &Meta);

} // namespace gfx::openmp
