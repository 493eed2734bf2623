// Decides what becomes of each OpenACC directive.
#pragma once

#include "passes/frontend/construct/Lowering.h"
#include "passes/frontend/openacc/Clauses.h"

namespace gfx::openacc {

class Parser : Context {
public:
  Parser(const Context &Shared, Lowering &Lower)
      : Context(Shared), Lower(Lower) {}

  /// Rewrites the directive that starts the input.
  Rewritten rewrite();

private:
  Rewritten refuse(const Directive &D, const llvm::Twine &Reason);
  /// Writes what \p Write does, on the queue that \p R names.
  void enqueue(const Region &R, llvm::function_ref<void()> Write);

  std::optional<TokenList> takeRegion(const Directive &D, Region &R);
  Rewritten rewriteCompute(const Directive &D, Region R);
  Rewritten rewriteLoop(const Directive &D, Region R);
  Rewritten rewriteAtomic(const Directive &D);
  Rewritten rewriteData(const Directive &D, const Region &R);
  void rewriteWait(const Region &R);
  void rewriteSetting(const Directive &D, const Region &R);

  // In Declarations.cpp.
  void markRoutine(const Directive &D, const Region &R);
  void declare(const Directive &D, const Region &R);
  void declareInFunction(const Directive &D, const Region &R);

  Lowering &Lower;
  /// The compute construct that the input is in.
  std::optional<Kind> Inside;
};

} // namespace gfx::openacc
