// The part of an inner loop that depends on earlier trips.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "llvm/ADT/SetVector.h"

namespace gfx {

/// Everything else in the loop could be done for many trips at once.
struct Recurrence {
  /// Fails unless the steps are arithmetic that is harmless on any values, and
  /// nothing but the next trip and the code after the loop uses them.
  static std::optional<Recurrence> find(const InnerLoop &Loop,
                                        const ControlFlow &Flow);

  llvm::SmallVector<llvm::PHINode *> Carried;
  /// In an order in which they can run.
  llvm::SmallVector<llvm::Instruction *> Steps;
  /// What they take from the rest of their trip.
  llvm::SetVector<llvm::Instruction *> Inputs;
};

} // namespace gfx
