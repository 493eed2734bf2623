// Finds a loop's reductions and private variables.
//
// A variable here is memory outside the loop that many iterations write. It may
// be declared, or be a scalar whose use shows what it is. It need not have a
// name: a member, or what a reference refers to, will do.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/variables/Updates.h"

namespace gfx {

/// Size bytes, Offset bytes from Base. All three are invariants.
struct Variable {
  llvm::Value *Base;
  llvm::Value *Offset;
  llvm::Value *Size;
  GfxOp Op;
  GfxType Type;
  GfxSeedRule Seed = GFX_SEED_ANY;
  /// A scalar has Accesses. A declared section has Uses: the operands that lead
  /// into it.
  ScalarAccesses Accesses = {};
  llvm::SmallVector<llvm::Use *, 0> Uses = {};
  /// The loop reaches nothing else from Base.
  bool IsAlone = false;
  /// The anchor of some use is not within the section.
  bool IsGuessed = false;
  /// The loop writes ordinary data through Base, at addresses that vary.
  bool HasRovingNeighbour = false;
  /// Base is a capture, and the host version is right with another in its
  /// place.
  bool Replaceable = false;
  /// It is a scalar that no clause names.
  bool IsInferred = false;
};

struct Variables {
  llvm::SmallVector<Variable, 0> Found;
  /// Their members are neighbours in Found, and have GFX_OP_RECORD.
  llvm::SmallVector<Contest, 0> Contests;
  /// Writes that are a race unless only one iteration makes them.
  llvm::SmallVector<Problem, 0> Doubts;
  /// Why only a serial run is sure to be right.
  std::optional<Problem> Dependence;
};

/// Whether an iteration stores to \p Scalar just when it changes it.
inline bool isOnlyStored(const ScalarAccesses &Scalar) {
  return llvm::all_of(Scalar, llvm::IsaPred<llvm::StoreInst>);
}

/// \p C must be flattened but not yet simplified, with its loads hoisted.
Variables findVariables(const Clone &C, bool IsOpenMP);

/// A floating-point sum or product that nothing allows to be reordered.
std::optional<Problem> findOrderedSum(const Variables &Shared);

} // namespace gfx
