// Finds how the lanes of a vector differ, and where their accesses lie.
#pragma once

#include "jit/analysis/Linear.h"
#include "passes/common/Divergence.h"

namespace gfx {

/// For lanes that are neighbours along one dimension.
struct LaneDivergence : Divergence {
  LaneDivergence(llvm::Argument &Index, const ControlFlow &Flow)
      : Divergence(&Index, Flow), Index(Index) {}

  /// The load or store \p I, if its lanes are a constant distance apart.
  std::optional<Access> strided(llvm::Instruction &I, const Kernel &K) const {
    std::optional<Access> A = Access::of(I, K);
    auto Strays = [&](llvm::Value *Term) {
      return Term != &Index && varies(Term);
    };
    return A && any_of(make_first_range(A->Offset.Terms), Strays) ? std::nullopt
                                                                  : A;
  }

  llvm::Argument &Index;
};

} // namespace gfx
