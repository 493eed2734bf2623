// What the names in a construct's body mean. Tokens cannot tell, so these come
// from the syntax tree of an earlier parse: see ast/Survey.h.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include <set>

namespace gfx {

/// They hold for all instances of a template.
struct Findings {
  /// Why the region needs a real team, if it does, and the place in it.
  std::string Teamwork, Where;
  /// The scalars from outside that unoptimised IR does not show as such: those
  /// that are complex, or are reached through a reference or a capture.
  std::set<std::string> HiddenScalars;
  /// The global variables that are marked for the device.
  std::set<std::string> OnDevice;
  /// Of its private variables: those for which the original would not do, and
  /// those in which an iteration may find what an earlier one has left.
  std::set<std::string> Copied, Carried;

  /// The reason, at its token of \p Body, or else at \p Directive.
  std::optional<Refusal> refusal(const clang::Preprocessor &PP, TokenRange Body,
                                 SourceLocation Directive) const;
};

/// A region's key starts with one of these.
constexpr llvm::StringLiteral HostPrefix = "gfx host ",
                              TargetPrefix = "gfx target ";

/// Names a region alike in both compilers.
std::string regionKey(const clang::Preprocessor &PP, const Construct &C,
                      TokenRange Body);

/// Marks the block that has just been opened as that region.
void markRegion(CodeBuilder Code, llvm::StringRef Key);

/// Names a place alike in both compilers.
std::string describe(const clang::SourceManager &SM, SourceLocation Loc);

} // namespace gfx
