// Combines the accumulators of a group's threads, in a fixed order.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx {

class GroupReduction {
public:
  GroupReduction(llvm::IRBuilder<> &B, const GpuTarget &Gpu,
                 unsigned GroupSize);

  /// Combines every thread's \p Part, and stores that at \p Result. The whole
  /// group must get here. A record's words must come in order, from one call
  /// in a loop.
  void emit(const Reduction &R, llvm::Value *Part, llvm::Value *Result);

private:
  void fold(const Reduction &R, llvm::Value *Part, llvm::Value *Result);
  llvm::Value *slot(llvm::Value *Index);
  void foldSlots(const Reduction &R, unsigned From, unsigned To,
                 llvm::Value *Result);

  llvm::IRBuilder<> &B;
  const GpuTarget &Gpu;
  unsigned Shuffled; ///< Threads that combine without memory.
  unsigned Slots;    ///< Values that then meet in group memory.
  llvm::Value *Thread;
  llvm::Value *Memory;
};

} // namespace gfx
