// Recognises a minimum or maximum that takes other scalars along:
//
//   if (x < best) {          %wins  = fcmp olt %x, %best
//     best = x;              %best' = select %wins, %x, %best
//     where = i;             %where' = select %wins, %i, %where
//   }
//
// The scalars must change in step, and nothing else may depend on them. Each
// iteration can then compete with the first value alone.
#pragma once

#include "llvm/IR/Instructions.h"

namespace gfx {

/// A scalar as an SSA value: a load that gives it, and a store that takes it.
struct ScalarEnds {
  llvm::Instruction *Enter;
  llvm::Instruction *Leave;
};

struct Contest {
  /// A value replaces the best if `value Wins best`.
  llvm::CmpInst::Predicate Wins;
  /// The scalars, by their numbers. The best comes first.
  llvm::SmallVector<unsigned, 2> Members;
};

/// Ends that are null are passed over.
llvm::SmallVector<Contest, 0> findContests(llvm::ArrayRef<ScalarEnds> Scalars);

} // namespace gfx
