// Replaces every marked loop of a module with a launch.
//
//   loops/      reads the markers and outlines each loop, innermost first.
//   device/     adds the code that __GFX__ selects.
//   clone/      makes a private, simplified copy of each loop.
//   variables/  finds its nest, its reductions and its private variables.
//   kernel/     makes it a kernel, with parameters.
//   footprint/  finds the bytes that the kernel touches.
//   remarks/    tells the user what was found.
//   launch/     emits the image, the host version and the launch.
//   link/       offers marked functions to the kernels of other files.
//
// residency/ comes later, once the host's optimiser has run.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Returns whether \p M has changed.
bool offloadModule(llvm::Module &M);

} // namespace gfx
