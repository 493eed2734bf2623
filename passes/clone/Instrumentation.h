// Removes from a clone the code that sanitizers, coverage and profiling have
// added, which no device could run.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Removes from \p Clone the counters, hooks and checks that clang emits for
/// coverage, profiling and UBSan. The host version keeps them. A check that
/// traps needs no library, and stays.
void dropInstrumentation(llvm::Function &Clone);

} // namespace gfx
