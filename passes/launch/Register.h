//===- Register.h - Registers kernel functions with the queue -------------===//
//
//   @d = constant {...}, !gfx.kernel !0  ==>  constructor: register(@d)
//                                             destructor: unregister(@d)
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_LAUNCH_REGISTER_H
#define GFX_PASSES_LAUNCH_REGISTER_H

#include "llvm/IR/Module.h"

namespace gfx {

/// On a kernel function that may use a GPU, and on the iterations of its loops.
inline constexpr llvm::StringLiteral KernelAttribute = "gfx-kernel";

/// Returns whether \p M had any descriptors.
bool registerKernels(llvm::Module &M);

} // namespace gfx

#endif
