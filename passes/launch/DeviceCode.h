// Adds SPIR-V and native binaries to an image.
#pragma once

#include "passes/kernel/Image.h"
#include "passes/launch/Launch.h"

namespace gfx {

/// Compiles the bitcode in \p Packed, and warns of each GPU that gets no code.
/// \p Double is where the kernel uses fp64, if it does.
void addDeviceCode(Image &Packed, const Region &R, const Place &Double,
                   llvm::LLVMContext &Context);

} // namespace gfx
