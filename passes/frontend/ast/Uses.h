// Questions about the tokens of a region's body.
#pragma once

#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// The first \p Word in \p Body, or null.
const Token *findWord(TokenRange Body, llvm::StringRef Word);

/// The first directive in \p Body that governs a loop, or null.
const Token *findLoopDirective(clang::Preprocessor &PP, TokenRange Body);

/// Whether \p Body may change the variable \p Name.
bool mayChange(TokenRange Body, const Token &Name);

/// A private variable in which an iteration of \p Loop may find what the
/// thread's previous one has left, or null. In a loop that cannot be repeated,
/// only firstprivate variables count.
const Private *findCarried(const Construct &C, TokenRange Loop);

/// A label or a static variable cannot be written twice.
bool canRepeat(TokenRange Body);

} // namespace gfx::openmp
