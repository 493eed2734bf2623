// Keeps device addresses out of a kernel's results.
//
//   out[i] = &a[i] - base;  ==>  out[i] = (gfx.address(a) + 4 * i
//                                          - gfx.address(base)) / 4;
//
// A pointer that is compared, converted or stored must have the value that it
// would have on the host, wherever its memory is.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

void useHostAddresses(llvm::Function &Clone);

/// Turns the constant expressions in \p Clone that involve a global into
/// instructions, so that the global can be replaced.
void exposeGlobals(llvm::Function &Clone);

} // namespace gfx
