// Rewrites statements in Cilk's array notation as loops.
//
//   a[0:n] = b[0:n] + 1;
//
// becomes `{ for (long i = 0; i < n; ++i) a[i] = b[i] + 1; }`. This is the
// first stage of the rewriter, and passes all other code on unchanged.
#pragma once

#include "passes/frontend/sections/Segments.h"

namespace gfx {

/// Reads a segment, and what it governs if that matters, and appends the result
/// to \p Out.
void lowerNotation(clang::Preprocessor &PP, SegmentReader &In, TokenList &Out);

} // namespace gfx
