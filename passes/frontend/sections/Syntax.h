// Recognises array notation in tokens.
//
// No name has been looked up yet, so these go by the shape of the tokens. Each
// skips blocks, whose statements are lowered on their own.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

namespace gfx {

constexpr llvm::StringLiteral ImplicitIndex = "__sec_implicit_index";
constexpr llvm::StringLiteral ReducePrefix = "__sec_reduce_";

/// The bracketed group or single token at \p At. A group that is not closed
/// runs to the end.
TokenRange unitAt(TokenRange Tokens, size_t At);
/// A group without its brackets.
TokenRange inside(TokenRange Group);

bool isAssignment(const Token &Tok);
/// Braces around statements, as opposed to initialisers.
bool isBlock(TokenRange Unit);
/// Whether a section's '[' stands at \p At.
bool isSectionAt(const clang::LangOptions &Options, TokenRange Tokens,
                 size_t At);
/// The first section or implicit index, or null for a scalar.
const Token *findVarying(const clang::LangOptions &Options, TokenRange Tokens);
/// A quick test that most other code fails. It does look into blocks.
bool mayHoldNotation(TokenRange Tokens);

/// Whether there is a call, an assignment, an increment or a block.
bool hasEffects(TokenRange Tokens);
/// Whether these tokens, in parentheses, could be a cast.
bool mayBeType(TokenRange Tokens);
/// Whether a statement is a declaration or a jump.
bool isDeclarationOrJump(TokenRange Statement);

/// The length of the template arguments that start at \p At, or 0.
size_t templateArgumentsAt(TokenRange Tokens, size_t At);
/// The position of each binary or conditional operator outside brackets.
llvm::SmallVector<size_t> findOperators(TokenRange Tokens);
/// Splits at each such operator of one kind, except between '?' and ':'.
llvm::SmallVector<TokenRange> splitAtOperator(TokenRange Tokens,
                                              tok::TokenKind Kind);

} // namespace gfx
