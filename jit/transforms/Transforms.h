// Changes to a body's loops that serve the CPU and GPUs alike. Each keeps the
// kernel's meaning, given what its comment asks for, and has a file of its own.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "jit/kernel/Kernel.h"

namespace gfx {

/// Simplifies the body, and gives its loops the shape of an InnerLoop.
llvm::Error countLoops(Kernel &K);

/// Makes each trip of a loop do the work of \p Times. No remainder loop is
/// made.
void unrollLoop(llvm::Loop &L, unsigned Times, FunctionAnalyses &Flow);

/// Whether an inner loop can become one more dimension of the space.
bool canJoin(const InnerLoop &Loop, const Kernel &K, const ControlFlow &Flow);
void joinLoop(const InnerLoop &Loop, Kernel &K);

/// A function like the body that runs, in lock step, the iterations at all
/// combinations of \p Offsets from its indices. There is a list for each
/// dimension.
llvm::Function *
jamIterations(Kernel &K, llvm::ArrayRef<llvm::SmallVector<unsigned>> Offsets);

} // namespace gfx
