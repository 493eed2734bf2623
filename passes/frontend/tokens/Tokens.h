// Helpers for the lists of tokens that the whole front end works on.
//
// Questions about tokens that have already been read, and errors about them.
#pragma once

#include "clang/Lex/Preprocessor.h"

#include <vector>

namespace gfx {

namespace tok = clang::tok;
using clang::SourceLocation;
using clang::Token;
using TokenList = std::vector<Token>;
using TokenRange = llvm::ArrayRef<Token>;

/// One of Intel's pragmas reaches the rewriter between these two words.
constexpr llvm::StringLiteral PragmaBegin = "__gfx_pragma";
constexpr llvm::StringLiteral PragmaEnd = "__gfx_pragma_end";
/// So does one of OpenACC's, which starts with this.
constexpr llvm::StringLiteral OpenACCPragma = "acc";

/// The text of an identifier or keyword; empty for any other token.
llvm::StringRef wordOf(const Token &Tok);

/// The first \p Word in \p Body, or null.
const Token *findWord(TokenRange Body, llvm::StringRef Word);

bool isOpening(const Token &Tok);
bool isClosing(const Token &Tok);

/// The length of the bracketed group that starts \p Tokens, or 1 if they start
/// with something else. Zero if they are empty or the group is not closed.
size_t unitLength(TokenRange Tokens);

/// Splits at each separator outside brackets. The colon of ?: is not one.
llvm::SmallVector<TokenRange> split(TokenRange Tokens,
                                    tok::TokenKind Separator);

/// Removes parentheses that enclose all of \p Tokens.
TokenRange stripParentheses(TokenRange Tokens);

/// A lasting copy of \p Tokens with \p With in place of the variable \p Name.
TokenRange substitute(clang::Preprocessor &PP, TokenRange Tokens,
                      llvm::StringRef Name, TokenRange With);

std::string spell(const clang::Preprocessor &PP, TokenRange Tokens);

/// \p Text as a C string literal.
std::string quote(llvm::StringRef Text);

/// Reports an error. Returns false, for a parser to pass on.
bool fail(clang::Preprocessor &PP, SourceLocation Loc,
          const llvm::Twine &Message);

void warn(clang::Preprocessor &PP, SourceLocation Loc,
          const llvm::Twine &Message);

/// Reports an error, and the rest of the file is dropped.
bool failFatally(clang::Preprocessor &PP, SourceLocation Loc,
                 const llvm::Twine &Message);

/// Fails fatally if \p Tokens are too many, or too deep in brackets, to parse.
bool checkSize(clang::Preprocessor &PP, TokenRange Tokens,
               llvm::StringRef What);

} // namespace gfx
