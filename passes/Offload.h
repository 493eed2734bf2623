//===- Offload.h - Replaces every marked loop of a module with a launch ---===//
//
//   loops/   reads the markers and outlines each loop, innermost first.
//   kernel/  analyses a private clone of each, and makes it a kernel.
//   launch/  emits the image, the host version and the launch.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_OFFLOAD_H
#define GFX_PASSES_OFFLOAD_H

#include "llvm/IR/Module.h"

namespace gfx {

/// The first step alone. Returns the iterations, inner ones first.
llvm::SmallVector<llvm::Function *> outlineModule(llvm::Module &M);

/// Returns whether \p M has changed.
bool offloadModule(llvm::Module &M);

} // namespace gfx

#endif
