// What the names in a construct's body mean. Tokens cannot tell, so these come
// from the syntax tree of an earlier parse: see survey/Survey.h.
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
  /// A constructor gives it a value.
  bool IsConstructed = false;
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

/// The regions that an objection keeps from being offloaded.
enum class Against {
  All,
  Sole,   ///< A host loop that cannot fall back on its original.
  NoWait, ///< A loop after which the threads go on.
  Static  ///< A loop with 'schedule(static)'.
};

struct Objection {
  std::string Reason, Where;
};

/// They hold for all instances of a template.
struct Findings {
  /// The first of each kind.
  std::map<Against, Objection> Objections;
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

  // The rest is for host loops.

  /// The symbols of the functions that it calls and the file only declares.
  std::set<std::string> Imports;
  /// For each variable from outside, whether it is a scalar that nothing can
  /// change while the loop runs.
  std::map<std::string, bool> Steady;
  /// The variables of its region that hold the thread's number.
  std::set<std::string> ThreadNumbers;
  /// The references from outside that it uses in a parallel region.
  std::set<std::string> References;
  /// Its region's variables that carry nothing into an iteration or out of it.
  std::set<std::string> Scratch;
  /// Its region's arrays that it only adds to, and that are merged later.
  std::map<std::string, GfxOp> Sums;
  /// The source text of each element that holds a thread's partial result.
  std::map<std::string, GfxOp> Partials;
  /// By a critical section's key, which of its statements are to be atomic.
  std::map<std::string, std::vector<bool>> Criticals;

  PrivateUse useOf(const Token &Name) const {
    auto Found = Privates.find(wordOf(Name).str());
    return Found == Privates.end() ? PrivateUse() : Found->second;
  }
  void object(Against Which, const clang::SourceManager &SM,
              const std::optional<Refusal> &Why);
  /// The reason, at its token of \p Body, or else at \p Directive.
  std::optional<Refusal> refusal(const clang::Preprocessor &PP, TokenRange Body,
                                 SourceLocation Directive,
                                 Against Which = Against::All) const;
};

/// Completes the data of the target \p C, once all its maps are known.
void applyFindings(CodeBuilder Code, Construct &C, const Findings &Found,
                   TokenRange Body);

/// A region's key starts with one of these.
constexpr llvm::StringLiteral HostPrefix = "gfx host ",
                              TargetPrefix = "gfx target ",
                              InnerPrefix = "gfx inner ";
/// That of a loop which the threads of a host region share, and that of a
/// critical section in any host loop.
constexpr llvm::StringLiteral SharedPrefix = "gfx shared ",
                              CriticalPrefix = "gfx critical ";
/// That of a directive outside any region. The survey has it if the function is
/// marked for the device, and with NeedsTeam if a target region calls that.
constexpr llvm::StringLiteral OrphanPrefix = "gfx orphan ";

/// In an offloaded host loop, the second stands for the first, and gives 0.
constexpr llvm::StringLiteral ThreadNumber = "omp_get_thread_num",
                              FirstThread = "__gfx_omp_first_thread";

/// Names a region alike in both compilers.
std::string regionKey(const clang::Preprocessor &PP, llvm::StringRef Prefix,
                      SourceLocation Loc, TokenRange Body);

/// Marks the block that has just been opened as that region.
void markRegion(CodeBuilder Code, llvm::StringRef Key);

/// Names a place alike in both compilers.
std::string describe(const clang::SourceManager &SM, SourceLocation Loc);

} // namespace gfx
