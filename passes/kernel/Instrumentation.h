//===- Instrumentation.h - Keeps the host's tools out of kernels ----------===//

#ifndef GFX_PASSES_KERNEL_INSTRUMENTATION_H
#define GFX_PASSES_KERNEL_INSTRUMENTATION_H

#include "llvm/IR/Function.h"

namespace gfx {

/// Removes from \p Clone the counters, hooks and checks that clang emits for
/// coverage, profiling and UBSan. The host version keeps them. A check that
/// traps needs no library, and stays.
void dropInstrumentation(llvm::Function &Clone);

} // namespace gfx

#endif
