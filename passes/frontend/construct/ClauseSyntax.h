// The syntax that OpenMP's and OpenACC's clauses have in common.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"
#include "llvm/ADT/StringExtras.h"

namespace gfx {

inline bool isOneOf(llvm::StringRef Word, llvm::StringRef Words) {
  return is_contained(llvm::split(Words, ' '), Word);
}

/// A name, with or without arguments in parentheses.
struct Clause {
  llvm::StringRef name() const { return wordOf(Tokens.front()); }
  SourceLocation location() const { return Tokens.front().getLocation(); }
  TokenRange arguments() const {
    return Tokens.size() > 1 ? Tokens.drop_front(2).drop_back() : TokenRange();
  }

  TokenRange Tokens;
};

/// Appends the clauses of \p Tokens, up to the first that is malformed.
std::optional<Refusal> splitClauses(const clang::Preprocessor &PP,
                                    TokenRange Tokens,
                                    llvm::SmallVectorImpl<Clause> &Found);

/// Removes the parentheses that start \p Tokens, and returns what they hold.
TokenRange takeArguments(TokenRange &Tokens);

/// One pair of square brackets, from the first section of an item onwards.
struct Dimension {
  TokenRange First, Count, Stride;
};

/// Returns what stands before the first section of \p Item, or before a last
/// subscript. Nothing if anything but subscripts follows.
std::optional<TokenRange>
findDimensions(CodeBuilder Code, TokenRange Item,
               llvm::SmallVectorImpl<Dimension> &Found);

/// Reads a variable or a contiguous section. Returns what it is instead, or
/// null.
const char *readOperand(const CodeBuilder &Code, TokenRange Item,
                        Operand &Name);

/// Adds the variables that the lvalue \p Item may be.
void addVariables(TokenRange Item, std::vector<TokenRange> &Found);

/// Adds the update \p Map of a section that may skip elements, once for each
/// contiguous run. Returns false, having added nothing, for any other item.
bool addRuns(CodeBuilder Code, TokenRange Item, DataClause Map,
             Construct &Result);

} // namespace gfx
