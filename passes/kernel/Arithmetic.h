// Finds the arithmetic that some GPUs lack or are slow at: doubles, and 64-bit
// division.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Whether \p I does more with a double than move its bits.
bool computesWithDouble(const llvm::Instruction &I);

/// Whether \p I divides 64-bit integers by something other than a constant.
bool isWideDivision(const llvm::Instruction &I);

/// For a kernel that only moves doubles, and so can do without the type:
///
///   %x = load double, ptr %a    ==>    %x = load i64, ptr %a
///   store double %x, ptr %b            store i64 %x, ptr %b
void moveDoublesAsIntegers(llvm::Function &Body);

/// Emits a remark for each of these that is slow on a GPU that the kernel is
/// built for. Either may be null.
void remarkOnSlowArithmetic(const llvm::Instruction &Loop,
                            const llvm::Instruction *Double,
                            const llvm::Instruction *Division);

} // namespace gfx
