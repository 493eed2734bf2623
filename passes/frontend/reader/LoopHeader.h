// Parses the header of a parallel loop.
//
// Finds the control variable, start, limit and step, without knowing types.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

#include <optional>

namespace gfx {

/// Points into the tokens that were parsed.
struct LoopHeader {
  /// Where Init declares it, if it does.
  const Token *Variable = nullptr;
  TokenRange Init;
  bool Declares = false;

  /// The test, as if written with the variable on the left.
  tok::TokenKind Test = tok::unknown;
  TokenRange Limit;

  TokenRange Step; ///< Empty for ++ and --.
  bool Subtracts = false;

  /// Of a range-based loop, whose control variable is an iterator of ours and
  /// whose Init is the statement before the element, if any.
  TokenRange Element, Range;

  bool isOverRange() const { return !Range.empty(); }
  bool countsUp() const { return Test == tok::less || Test == tok::lessequal; }
  bool countsDown() const {
    return Test == tok::greater || Test == tok::greaterequal;
  }
};

/// What errors call the loop, if they are reported at all.
enum class LoopSyntax { Cilk, OpenMP, Quiet };

/// Takes the header with its parentheses. Reports one error if it is wrong.
std::optional<LoopHeader> parseLoopHeader(clang::Preprocessor &PP,
                                          SourceLocation Keyword,
                                          TokenRange Tokens,
                                          LoopSyntax Syntax = LoopSyntax::Cilk);

} // namespace gfx
