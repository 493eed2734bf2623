// Keeps the reductions, or the mappers, that a program declares for its types.
//
// Each declaration leaves a typedef in its scope, by which the generated code
// of a later construct tells whether an operand has that type.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include <deque>

namespace gfx {

struct Declared {
  std::string Identifier;
  /// Of a reduction, in terms of omp_out and omp_in; omp_priv and omp_orig.
  TokenRange Combiner = {}, Initializer = {};
  /// Of a mapper, in terms of its variable.
  llvm::StringRef Variable = {};
  std::vector<DataClause> Maps = {};
  /// The typedef.
  std::string Type = {};
};

class DeclaredSet {
public:
  /// Writes the typedef for \p Type.
  void add(CodeBuilder Code, Declared New, TokenRange Type);

  /// The latest come first. If none \p IsVisible, the parser has yet to reach
  /// the very latest.
  llvm::SmallVector<const Declared *>
  find(llvm::StringRef Identifier,
       llvm::function_ref<bool(llvm::StringRef)> IsVisible) const;

private:
  std::deque<Declared> All;
};

/// A constant expression for whether \p Type is the one of \p Candidate.
std::string isTypeOf(const CodeBuilder &Code, llvm::StringRef Type,
                     const Declared &Candidate);

} // namespace gfx
