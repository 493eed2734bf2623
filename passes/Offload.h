// Replaces every marked loop of a module with a launch.
//
//   loops/      reads the markers and outlines each loop, innermost first.
//   device/     adds the code that __GFX__ selects.
//   kernel/     analyses a private clone of each loop, and makes it a kernel.
//   footprint/  finds the bytes that the kernel touches.
//   remarks/    tells the user what was found.
//   link/       offers marked functions to the kernels of other files.
//   launch/     emits the image, the host version and the launch.
//
// residency/ comes later, once the host's optimiser has run.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// The first step alone. Returns the iterations, inner ones first.
llvm::SmallVector<llvm::Function *> outlineModule(llvm::Module &M);

/// Returns whether \p M has changed.
bool offloadModule(llvm::Module &M);

} // namespace gfx
