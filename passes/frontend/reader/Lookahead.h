// Looks at the statement that a directive governs, and leaves it in the input.
#pragma once

#include "passes/frontend/reader/LoopHeader.h"
#include "passes/frontend/reader/TokenStream.h"

namespace gfx {

/// The next statement as it is written.
TokenList peekStatement(clang::Preprocessor &PP, TokenStream &In);

/// Removes braces that hold just one statement, if that starts with \p First.
/// Returns whether the input now starts with such a statement.
bool unwrap(clang::Preprocessor &PP, TokenStream &In, tok::TokenKind First);

/// The header of the next statement, if that is a for that can be counted.
std::optional<LoopHeader> peekHeader(clang::Preprocessor &PP, TokenStream &In,
                                     bool Quiet);

/// A label or a static variable cannot be written twice.
bool canRepeat(TokenRange Body);

} // namespace gfx
