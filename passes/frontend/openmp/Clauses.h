// Parses the clauses of an OpenMP directive into a construct.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// Adds the levels of \p D to \p Result, and its clauses up to the first that
/// is wrong or unsupported. Directives that nest directly may share one
/// construct.
std::optional<Refusal> addDirective(clang::Preprocessor &PP, const Directive &D,
                                    Construct &Result);

} // namespace gfx::openmp
