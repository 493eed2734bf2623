// Parses the clauses of an OpenACC directive into a construct.
#pragma once

#include "passes/frontend/openacc/Directive.h"

namespace gfx::openacc {

/// What a 'loop' says of its iterations.
enum class Iterations { Unsaid, Independent, Auto, InOrder };

/// A construct, with what only OpenACC has to settle before it is lowered.
struct Region : Construct {
  Iterations Are = Iterations::Unsaid;
  bool AmongGangs = false, WithinGang = false;
  TokenRange Gangs;
  /// The queue that 'async' names.
  TokenRange Queue;
  /// The arguments of the clauses of 'init', 'shutdown' and 'set'.
  TokenRange DeviceType, DeviceNumber, DefaultQueue;
  /// The names in 'declare link'.
  std::vector<Token> Linked;
};

/// Reports the first clause that is wrong or unsupported, if there is one. The
/// clauses of a combined construct's loop are only checked.
std::optional<Region> readClauses(clang::Preprocessor &PP, const Directive &D);

} // namespace gfx::openacc
