// Rewrites calls of the __sec_reduce_ functions as loops.
//
//   __sec_reduce_add(a[0:n])
//
// becomes `({ T result = 0; for (...) result += a[index]; result; })`.
#pragma once

#include "passes/frontend/sections/Nest.h"

namespace gfx {

/// Whether \p Tok names one of the reductions.
bool isReduction(const Token &Tok);

/// Any reduction inside \p Argument must have been lowered already.
void writeReduction(clang::Preprocessor &PP, const Token &Name,
                    TokenRange Argument, const Governing &Above,
                    TokenList &Out);

} // namespace gfx
