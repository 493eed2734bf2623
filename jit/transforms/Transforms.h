// Changes to a body's loops that serve the CPU and GPUs alike. Each keeps the
// kernel's meaning, given what its comment asks for, and has a file of its own.
#pragma once

#include "jit/analysis/InnerLoop.h"
#include "jit/kernel/Kernel.h"

namespace gfx {

/// Simplifies the body, and gives its loops the shape of an InnerLoop.
llvm::Error countLoops(Kernel &K);

/// Makes each trip of a loop do the work of \p Times. Without a remainder
/// loop, each copy keeps its test for the end. With one, a loop whose trips
/// cannot be counted stays as it is.
void unrollLoop(llvm::Loop &L, unsigned Times, FunctionAnalyses &Flow,
                bool WithRemainder = false);

/// Carries out the requests to unroll loops in which threads meet. LLVM makes
/// no remainder for those, and in place of a count that does not divide the
/// trips it takes one that does, however large.
void unrollConvergentLoops(llvm::Function &F);

/// Whether an inner loop can become one more dimension of the space.
bool canJoin(const InnerLoop &Loop, const Kernel &K, const ControlFlow &Flow);
void joinLoop(const InnerLoop &Loop, Kernel &K);

/// A function like the body that runs, in lock step, the iterations at all
/// combinations of \p Offsets from its indices. There is a list for each
/// dimension.
llvm::Function *
jamIterations(Kernel &K, llvm::ArrayRef<llvm::SmallVector<unsigned>> Offsets);

} // namespace gfx
