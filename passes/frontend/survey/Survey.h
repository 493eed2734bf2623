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

struct Survey {
  /// By each region's key. A region that has an error may be missing.
  llvm::StringMap<Findings> Regions;
  /// The symbols that target regions and marked functions call, which OpenMP
  /// takes to be marked in the files that define them.
  std::set<std::string> Imports;
};

/// Without \p HasLibomp, a parallel region of the host has one thread.
Survey surveyRegions(clang::ASTContext &Context, bool HasLibomp);

} // namespace gfx
