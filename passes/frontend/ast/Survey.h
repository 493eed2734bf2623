// Finds out what the names in each region mean.
//
// A region is still tokens when it is lowered, and what it calls may be defined
// further down. So the file is first parsed by a second compiler, which lowers
// every region that it can and marks it. Its syntax tree gives these findings.
#pragma once

#include "passes/frontend/construct/Findings.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace gfx {

/// By each region's key. A region that has an error may be missing.
using Survey = llvm::StringMap<Findings>;

Survey surveyRegions(clang::ASTContext &Context);

} // namespace gfx
