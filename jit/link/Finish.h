// Makes the kernel that folds the groups' accumulators into a variable.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// For reduction \p Param of \p Source. docs/ir.md has its parameters.
llvm::Expected<Kernel> makeFinisher(const Kernel &Source, unsigned Param,
                                    const Facts &Known);

} // namespace gfx
