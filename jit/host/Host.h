// The stages that turn one iteration into loops for the CPU, as its plan says.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// Creates Kernel::Entry, which runs a box of iterations.
llvm::Error buildHostLoops(Kernel &K);

/// The width of this machine's widest vectors.
unsigned hostVectorBits();

/// Whether vectorize() can handle the body.
bool canVectorize(const Kernel &K);
/// A function that runs up to \p Lanes neighbours along \p Dim at once. It
/// takes the arguments of \p Body, and then their number as an i32 above 0.
llvm::Function *vectorize(llvm::Function &Body, const Kernel &K, unsigned Dim,
                          unsigned Lanes);

/// Does for each lane what \p Call does, which must have no effects. \p Args
/// are vectors.
llvm::Value *emitVectorCall(llvm::IRBuilder<> &B, llvm::CallInst &Call,
                            llvm::ArrayRef<llvm::Value *> Args);

/// Makes the body's atomics on \p Array plain, and returns the empty table that
/// must be passed in its place.
llvm::Value *openTable(Kernel &K, const Bins &Array, llvm::IRBuilder<> &B);
/// Adds \p Table to the array at \p Target, atomically.
void flushTable(const Bins &Array, llvm::Value *Table, llvm::Value *Target,
                llvm::IRBuilder<> &B);

/// Tells LLVM that the loop which \p Latch closes around the body is parallel,
/// unless that could reorder one iteration's accesses.
void markParallel(Kernel &K, llvm::Instruction &Latch);

/// Lets the operations on reductions be reordered, and no others: those of the
/// launch, and those of inner loops that the source allows.
void allowReordering(Kernel &K);

} // namespace gfx
