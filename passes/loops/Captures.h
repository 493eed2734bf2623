// Decides how an outlined iteration gets each value and variable from outside
// it.
#pragma once

#include "passes/loops/CountedLoop.h"

namespace gfx {

/// Something that an iteration uses and does not define.
struct Capture {
  enum Mode {
    /// Passed as it is: a value, or the address of a variable.
    Direct,
    /// A variable that the loop only reads. Its value is passed.
    Copied,
    /// A variable that only ever holds one number. Nothing is passed.
    Known,
    /// A variable that carries nothing into, across or out of iterations. Each
    /// has its own, and nothing is passed.
    Scratch,
    /// A value too large for a register. It is passed in memory.
    Spilled
  };

  llvm::Value *Outside;
  Mode How;
  /// What is known about a pointer that is passed.
  llvm::AttributeSet Attributes;
  /// The value of a variable that is Known.
  llvm::Constant *Number = nullptr;

  bool isPassed() const { return How != Known && How != Scratch; }
};

llvm::SmallVector<Capture> findCaptures(const CountedLoop &Loop,
                                        const BlockSet &Blocks);

} // namespace gfx
