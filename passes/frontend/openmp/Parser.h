// Decides what becomes of each OpenMP directive: it is lowered as a construct,
// left to clang, dropped, or refused.
#pragma once

#include "passes/frontend/construct/Lowering.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

class Parser : Context {
public:
  Parser(const Context &Shared, Lowering &Lower)
      : Context(Shared), Lower(Lower) {}

  /// Rewrites the directive that starts the input.
  Rewritten rewrite();

  /// Whether the input starts with a host loop that could be offloaded.
  bool atHostLoop();
  /// Rewrites that loop. \p C has the clauses of any pragma above it.
  Rewritten rewriteHostLoop(Construct C);

private:
  Directive peekDirective();
  TokenList takeDirective();
  Rewritten refuse(const Refusal &Why);
  std::optional<Refusal> checkBody(TokenRange Body);
  std::optional<Refusal> checkHostLoop(const Construct &C, TokenRange Body);
  void warnOfLoneThread(const Directive &D);
  std::optional<LoopHeader> expectLoop(const Directive &D);

  Rewritten rewriteTarget(Directive D);
  Rewritten rewriteData(const Directive &D);
  Rewritten rewriteInner(const Directive &D);
  Rewritten rewriteDeclareTarget(const Directive &D);
  Rewritten leaveToHost(const Directive &D, bool SharesData);

  Lowering &Lower;
};

} // namespace gfx::openmp
