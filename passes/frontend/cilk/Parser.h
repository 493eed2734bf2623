// Reads Intel's dialect: cilk_for, the pragmas above it or on their own, and
// the other keywords of Cilk.
#pragma once

#include "passes/frontend/construct/Lowering.h"

#include <deque>

namespace gfx::cilk {

/// All that stands before a loop and applies to it.
struct LoopPrefix {
  /// Owns the tokens that the other members point into.
  std::deque<TokenList> Pragmas;
  TokenList Hints;
  Construct Clauses;
  SourceLocation SimdLoc;
};

class Parser : Context {
public:
  Parser(const Context &Shared, Lowering &Lower)
      : Context(Shared), Lower(Lower) {}

  bool atStandalonePragma();
  Rewritten rewriteStandalonePragma();
  void readPrefix(LoopPrefix &Prefix);
  /// Rewrites the loop that follows \p Prefix.
  Rewritten rewriteLoop(LoopPrefix &Prefix);
  void rewriteAttribute();
  void rewriteGroupWord();
  void rewriteNotYet();

private:
  bool atPragma(llvm::StringRef Name);
  TokenList takePragma();
  TokenList takeParentheses();
  void addPragma(LoopPrefix &Prefix);
  void checkPrefixFits(const LoopPrefix &Prefix);
  void rewriteCilkFor(Construct C);

  Lowering &Lower;
  /// The cilk_for around the input.
  enum class Loop { None, Group, Plain } Innermost = Loop::None;
};

} // namespace gfx::cilk
