// Finds the values and the branches that differ between the lanes of a vector,
// or between the threads of a team.
#pragma once

#include "passes/common/FunctionAnalyses.h"
#include "llvm/ADT/DenseSet.h"

namespace gfx {

/// For lanes that take each trip of a loop together. Loops must be in
/// simplified and LCSSA form.
class Divergence {
public:
  /// \p Sources differ whatever their operands are.
  Divergence(llvm::ArrayRef<const llvm::Value *> Sources,
             const ControlFlow &Flow);

  bool varies(const llvm::Value *V) const { return Varying.contains(V); }
  /// Whether some lanes may run \p Block without the others.
  bool isPartial(const llvm::BasicBlock *Block) const {
    return Partial.contains(Block);
  }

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
