// Parses the clauses of Intel's pragmas into a construct.
#pragma once

#include "passes/frontend/construct/Construct.h"

namespace gfx::cilk {

enum class OffloadKind { Loop, Transfer, Wait };

// These take a pragma from its name on, and report one error if it is wrong.
// The result points into its tokens.
bool parseOffload(clang::Preprocessor &PP, TokenRange Pragma, OffloadKind Kind,
                  Construct &Result);
bool parseSimd(clang::Preprocessor &PP, TokenRange Pragma, Construct &Result);
bool parseGrainsize(clang::Preprocessor &PP, TokenRange Pragma,
                    TokenRange &Result);

} // namespace gfx::cilk
