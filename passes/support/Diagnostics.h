// Reports errors and warnings at their places in the user's source.
#pragma once

#include "passes/common/Frontend.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/Instruction.h"
#include <string>

namespace gfx {

/// The name under which remarks appear: -Rpass=gfx-offload.
inline constexpr const char *RemarkName = "gfx-offload";

/// A position in the source. Line is 0 when it is not known.
struct Place {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  /// Where the user wrote the code, or the call into a system header, that
  /// \p Loc came from.
  static Place of(const llvm::DILocation *Loc);
  static Place of(const llvm::Instruction &I) { return of(I.getDebugLoc()); }
};

/// Something that is wrong with a loop, and the code that causes it.
struct Problem {
  /// Completes a sentence about the loop: "it calls 'rand', which ...".
  std::string Reason;
  Place Cause;
  std::string Note;
};

/// Sends later messages through clang, which can show the source line, and lets
/// names be read from the source.
void useFrontend(decltype(&gfxFrontendReport) Report,
                 decltype(&gfxFrontendSpelling) Spelling);

void report(llvm::LLVMContext &Context, Severity Level, const Place &Where,
            const llvm::Twine &Message);

/// Warns "Verdict: Reason" at \p Loop, with a note at the cause.
void warn(llvm::LLVMContext &Context, const Place &Loop,
          const llvm::Twine &Verdict, const Problem &Why);

/// The name that the source gives a variable or function, as near as IR tells.
std::string sourceName(const llvm::Value &V);

/// sourceName in quotes, if \p V has a name.
std::string quoted(const llvm::Value *V);

/// A name for a Value whose sourceName is to be \p Text, which may hold dots.
std::string encodeName(llvm::StringRef Text);

/// The variable or member that the source names at \p Loc, with the path that
/// leads to it: "grid->cells". Empty if that is not known.
std::string spellingAt(const llvm::DILocation *Loc);

bool isInSystemHeader(const llvm::DILocation *Loc);

/// Whether \p V has a name that neither clang nor our front end made up.
bool isUsersName(const llvm::Value &V);

} // namespace gfx
