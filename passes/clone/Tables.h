// Lets a kernel read constant tables that hold addresses.
//
// A table of strings holds host addresses, which a kernel cannot follow. But
// they are all known, so the kernel can choose among its own:
//
//   %name = load ptr (@names + %at)   ==>   %name = select (%at == 8),
//   %c = load i8, ptr %name                                @.str.1, @.str.0
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Rewrites only those addresses that \p Clone follows.
void resolveTableEntries(llvm::Function &Clone);

/// Whether \p Pointer is sure to be null or to point into a constant.
bool pointsToConstant(const llvm::Value *Pointer);

} // namespace gfx
