// Finds how an iteration changes a scalar outside the loop: as a reduction, or
// by overwriting it.
//
// In a throwaway copy, each scalar becomes an SSA value that enters at the top
// and leaves at the bottom. The instructions in between tell what it is.
//
// A minimum or maximum must treat a NaN in the scalar as the serial loop does:
//
//   m = x > m ? x : m     keeps it
//   m = fmax(m, x)        drops it
//   m = m > x ? m : x     drops it
//
// In the last form, a NaN among the terms also discards all that came before
// it, so the result depends on their order.
#pragma once

#include "gfx/abi.h"
#include "passes/variables/Contests.h"
#include <optional>

namespace gfx {

/// The plain loads and stores of one scalar, all of the same type.
using ScalarAccesses = llvm::SmallVector<llvm::Instruction *, 4>;

struct Update {
  /// GFX_OP_LAST if every iteration writes the scalar before it reads it.
  GfxOp Op;
  GfxType Type;
  GfxSeedRule Seed = GFX_SEED_ANY;
};

/// For each of \p Scalars, its update, or nothing if iterations depend on one
/// another through it. \p Contests receives the scalars that change together.
llvm::SmallVector<std::optional<Update>>
classifyUpdates(llvm::Function &F, llvm::ArrayRef<ScalarAccesses> Scalars,
                llvm::SmallVectorImpl<Contest> *Contests = nullptr);

/// Points \p Accesses at a new local variable.
llvm::AllocaInst &redirectToLocal(const ScalarAccesses &Accesses);

} // namespace gfx
