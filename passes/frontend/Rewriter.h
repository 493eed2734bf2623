// Rewrites every dialect as plain C or C++, before clang parses it.
//
// The one token watcher. It reads a statement or a construct of a dialect
// ahead of the parser, and gives the parser its lowered form. In a system
// header it lets tokens pass until one starts such a construct.
#pragma once

#include "passes/frontend/construct/Context.h"

namespace gfx {

class Rewriter : public Unit {
public:
  Rewriter(clang::Preprocessor &PP, RewriteOptions Options,
           std::function<void()> OnMarker);

private:
  void watch(const Token &Tok);

  bool ReadingAhead = false;
  /// Tokens come from a file that may use array notation.
  bool InUserFile = true;
};

} // namespace gfx
