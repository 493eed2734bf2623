// The runtime sees a program read the C library's clocks, but not the
// processor's counter.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Puts a wait for the launches before each such reading, and returns whether
/// there is any. The file then still links without the runtime.
bool waitBeforeCounters(llvm::Module &M);

} // namespace gfx
