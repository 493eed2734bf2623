// Makes the kernel that folds the groups' accumulators into a variable.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// For reduction \p Param of \p Source. The new kernel's index is the element,
/// and its parameters are the groups' accumulators, the variable and the number
/// of groups, an i32.
llvm::Expected<Kernel> makeFinisher(const Kernel &Source, unsigned Param,
                                    const Facts &Known);

} // namespace gfx
