// Finds code that needs a real team of threads.
//
// A host loop has no team when it is offloaded. A target region can have one,
// but no locks and no thread-local variables.
#pragma once

#include "passes/frontend/construct/Construct.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace gfx {

struct Teamwork {
  /// The first thing that cannot be offloaded.
  std::optional<Refusal> Why;
  /// The first use of a function in Undefined.
  std::optional<Refusal> Unseen;
  bool NeedsTeam = false, CountsTeams = false;
  /// The keys of the directives in callees.
  std::vector<llvm::StringRef> Orphans;
  /// The program's own functions that are neither defined nor marked.
  std::vector<const clang::FunctionDecl *> Undefined;
};

enum class Caller {
  Target,
  Host,
  /// It also refuses a call through a pointer.
  WaryHost
};

/// Searches \p Region and its callees. The statements in \p Ignored will not be
/// in the real code.
Teamwork
findTeamwork(const clang::Stmt *Region, Caller From,
             const llvm::SmallPtrSetImpl<const clang::Stmt *> &Ignored);

} // namespace gfx
