// What the names in each region mean.
//
// A region is still tokens when it is lowered, and what it calls may be defined
// further down. So the file is first parsed by a second compiler, which lowers
// every region that it can and marks it. Its syntax tree gives these findings.
#pragma once

#include "passes/frontend/construct/Order.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace gfx::openmp {

/// They hold for all instances of a template.
struct Findings {
  /// Why the region needs a real team, if it does, and the place in it.
  std::string Teamwork, Where;
  /// The scalars from outside that unoptimised IR does not show as such: those
  /// that are complex, or are reached through a reference or a capture.
  std::set<std::string> HiddenScalars;
  /// The global variables that are marked for the device.
  std::set<std::string> OnDevice;

  /// The reason, at its token of \p Body, or else at \p Directive.
  std::optional<Refusal> refusal(const clang::Preprocessor &PP, TokenRange Body,
                                 SourceLocation Directive) const;
};

/// By each region's key. A region that has an error may be missing.
using Survey = llvm::StringMap<Findings>;

/// Names a region alike in both compilers.
std::string regionKey(const clang::Preprocessor &PP, Place Where,
                      SourceLocation Directive, TokenRange Body);

/// Marks the block that has just been opened as that region.
void markRegion(CodeBuilder Code, llvm::StringRef Key);

Survey surveyRegions(clang::ASTContext &Context);

} // namespace gfx::openmp
