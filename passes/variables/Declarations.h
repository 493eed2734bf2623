// Reads the reduction and private clauses of a clone from its markers.
#pragma once

#include "passes/clone/Invariants.h"
#include "passes/variables/Variables.h"
#include "llvm/Analysis/LoopInfo.h"

namespace gfx {

/// Bytes outside the iteration that a clause names.
struct Declaration {
  llvm::CallBase *Marker;
  Variable Section;
  bool IsOneElement;
  /// Its base also leads to the other members of a struct.
  bool IsMember;
};

class Declarations {
public:
  /// Adds the arithmetic for their offsets and sizes to the entry block.
  explicit Declarations(llvm::Function &Clone);

  /// Whether \p I is in a loop that has a clause for the same base as \p D.
  bool covers(const llvm::Instruction &I, const Declaration &D) const;

  /// \p D as a variable that stays in memory.
  Variable asSection(const Declaration &D) const;

  /// Outermost first.
  llvm::SmallVector<Declaration, 0> All;
  /// Why some clause cannot be honoured.
  std::optional<Problem> Fault;

private:
  void read(llvm::CallBase &Marker, Invariants &Invariant);
  void accountFor(const Declaration &Unused, const Invariants &Invariant);

  llvm::Function &F;
  llvm::LoopInfo Loops;
};

/// The update that \p D promises, for \p Accesses that prove nothing.
Update trust(const Declaration &D, const ScalarAccesses &Accesses);

} // namespace gfx
