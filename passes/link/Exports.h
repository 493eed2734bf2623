// Offers marked definitions to other files' kernels.
//
//   static float gain;                 define float @gfx.export(float %x)
//   float f(float x) {          ==>      %g = load float, ptr @gfx.global.0
//     return gain * x;                   ...
//   }                                  and a constructor that registers it
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

bool hasExports(llvm::Module &M);

/// Marked loops must be outlined, and not yet replaced with launches.
void exportDefinitions(llvm::Module &M);

} // namespace gfx
