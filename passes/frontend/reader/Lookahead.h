// Looks at the statement that a directive governs, and leaves it in the input.
#pragma once

#include "passes/frontend/reader/LoopHeader.h"
#include "passes/frontend/reader/Statements.h"

namespace gfx {

/// A copier's hook that rewrites nothing, and knows that a statement follows
/// the header of a cilk_for, or one of Intel's pragmas.
Rewritten copyPrefix(TokenStream &In, StatementCopier &Copier, TokenList &Out);

/// The next statement as it is written.
TokenList peekStatement(clang::Preprocessor &PP, TokenStream &In);
/// The same, taken from the input.
TokenList takeStatement(clang::Preprocessor &PP, TokenStream &In);

/// Removes braces that hold just one statement, if that starts with \p First.
/// Returns whether the input now starts with such a statement.
bool unwrap(clang::Preprocessor &PP, TokenStream &In, tok::TokenKind First);

/// The header of the next statement, if that is a for that can be counted.
std::optional<LoopHeader> peekHeader(clang::Preprocessor &PP, TokenStream &In,
                                     bool Quiet);

/// Takes the keyword of a loop and its parentheses. Returns the keyword's
/// place.
SourceLocation skipHeader(clang::Preprocessor &PP, TokenStream &In);

/// A label or a static variable cannot be written twice.
bool canRepeat(TokenRange Body);

} // namespace gfx
