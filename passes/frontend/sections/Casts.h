// Rewrites casts to a pointer to rows of unknown length.
//
// In C and in Intel C++, a T (*)[] converts to any T (*)[N]. For clang's C++:
//
//   T (*a)[n] = (T (*)[])p;   =>   T (*a)[n] = (__typeof__(a))(T (*)[])p;
//   f((T (*)[])p);            =>   f(__gfx_any_rows() ->* (T (*)[])p);
#pragma once

#include "passes/frontend/tokens/Tokens.h"

namespace gfx {

/// Predefines the templates of the second form, if the main file may need them.
void predefineRowConversion(clang::Preprocessor &PP);

/// Rewrites such casts in \p Tokens, which start where a statement does.
void convertRowCasts(clang::Preprocessor &PP, TokenList &Tokens);

} // namespace gfx
