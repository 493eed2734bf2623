// Recognises the tokens that start a construct of some dialect.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

namespace gfx {

enum class Trigger {
  None,
  Pragma,
  LoopHint,
  CilkFor,
  Simd,
  Spawn,
  Sync,
  Attribute,
  Directive,
  Group,
  NotYet
};

class Triggers {
public:
  explicit Triggers(clang::Preprocessor &PP);
  Trigger classify(const Token &Tok) const;

private:
  clang::Preprocessor &PP;
  llvm::SmallDenseMap<const clang::IdentifierInfo *, Trigger, 32> Words;
};

} // namespace gfx
