// What the names in a construct's body mean. Tokens cannot tell, so these come
// from the syntax tree of an earlier parse: see ast/Survey.h.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include <map>
#include <set>

namespace gfx {

struct PrivateUse {
  /// The original would not do in its place.
  bool NeedsCopy = false;
  /// An iteration may find in it what an earlier one has left.
  bool IsCarried = false;
  /// A copy of it is a copy of its bytes.
  bool IsPlain = true;
};

enum class Category { Scalar, Pointer, Aggregate };

struct OuterVariable {
  Category Kind;
  bool IsStatic, IsConstant;
  /// It is a struct or a class, or an array of them.
  bool HasMembers;
  /// It is a variable of its own, not a reference or a capture.
  bool IsDirect;
  /// The region does more than load it.
  bool MayChange = false;
};

/// They hold for all instances of a template.
struct Findings {
  /// Why the region cannot be offloaded, if so, and the place in it.
  std::string Teamwork, Where;
  /// A target region needs real teams and threads, and it asks about the teams.
  bool NeedsTeam = false, CountsTeams = false;
  /// It indexes an array in *this, and surely reaches nothing beyond that
  /// object.
  bool StaysInThis = false;
  /// The variables from outside that it uses.
  std::map<std::string, OuterVariable> Outer;
  /// The scalars from outside that unoptimised IR does not show as such: those
  /// that are complex, or are reached through a reference or a capture.
  std::set<std::string> HiddenScalars;
  /// The global variables that are marked for the device.
  std::set<std::string> OnDevice;
  std::map<std::string, PrivateUse> Privates;

  PrivateUse useOf(const Token &Name) const {
    auto Found = Privates.find(wordOf(Name).str());
    return Found == Privates.end() ? PrivateUse() : Found->second;
  }
  /// The reason, at its token of \p Body, or else at \p Directive.
  std::optional<Refusal> refusal(const clang::Preprocessor &PP, TokenRange Body,
                                 SourceLocation Directive) const;
};

/// A region's key starts with one of these.
constexpr llvm::StringLiteral HostPrefix = "gfx host ",
                              TargetPrefix = "gfx target ",
                              InnerPrefix = "gfx inner ";
/// That of a directive outside any region. The survey has it if the function is
/// marked for the device, and with NeedsTeam if a target region calls that.
constexpr llvm::StringLiteral OrphanPrefix = "gfx orphan ";

/// Names a region alike in both compilers.
std::string regionKey(const clang::Preprocessor &PP, llvm::StringRef Prefix,
                      SourceLocation Loc, TokenRange Body);

/// Marks the block that has just been opened as that region.
void markRegion(CodeBuilder Code, llvm::StringRef Key);

/// Names a place alike in both compilers.
std::string describe(const clang::SourceManager &SM, SourceLocation Loc);

} // namespace gfx
