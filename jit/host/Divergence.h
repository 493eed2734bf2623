// Finds the values and the branches that differ between the lanes of a vector.
// The others need no vector and no mask.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "jit/analysis/Linear.h"

namespace gfx {

/// For lanes that are neighbours along one dimension, and take each trip of a
/// loop together. Loops must be in simplified and LCSSA form.
class Divergence {
public:
  Divergence(llvm::Argument &Index, const ControlFlow &Flow);

  bool varies(const llvm::Value *V) const { return Varying.contains(V); }
  /// Whether some lanes may run \p Block without the others.
  bool isPartial(const llvm::BasicBlock *Block) const {
    return Partial.contains(Block);
  }
  /// The load or store \p I, if its lanes are a constant distance apart.
  std::optional<Access> strided(llvm::Instruction &I, const Kernel &K) const;

  llvm::Argument &Index;

private:
  void add(const llvm::Value *V);
  void addPhis(const llvm::BasicBlock &Block);
  void split(const llvm::BasicBlock &Fork);

  const ControlFlow &Flow;
  llvm::DenseSet<const llvm::Value *> Varying;
  llvm::DenseSet<const llvm::BasicBlock *> Partial;
  llvm::SmallVector<const llvm::Value *> Pending;
};

} // namespace gfx
