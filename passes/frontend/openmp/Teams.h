//===- Teams.h - Find code that needs a real team of threads --------------===//
//
// An offloaded loop has no thread ids, locks or thread-local variables.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_OPENMP_TEAMS_H
#define GFX_PASSES_FRONTEND_OPENMP_TEAMS_H

#include "passes/frontend/openmp/Directive.h"

#include "llvm/ADT/StringSet.h"

namespace clang {
class Decl;
class NamedDecl;
} // namespace clang

namespace gfx::openmp {

/// The file's functions and globals so far. A loop is still tokens when it is
/// judged, so a name in it stands for everything of that name.
class Names {
public:
  /// Notes \p D and all that it contains.
  void add(clang::Decl *D);
  llvm::ArrayRef<clang::NamedDecl *> find(llvm::StringRef Name) const;

  /// The first thing in \p Loop that needs a team. With \p Wary, so does a
  /// function that is neither defined yet nor marked for the device, or that is
  /// called through a pointer.
  std::optional<Refusal> findTeamwork(TokenRange Loop, bool Wary,
                                      bool IsCXX) const;

  /// The variables that 'declare target' has listed, or marked as extern.
  llvm::StringSet<> OnDevice;

private:
  llvm::StringMap<llvm::SmallVector<clang::NamedDecl *, 1>> Declared;
};

} // namespace gfx::openmp

#endif
