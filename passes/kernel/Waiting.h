// Finds an iteration that may wait for another, as one does for a lock. A
// device promises the other no progress meanwhile.
#pragma once

#include "passes/support/Diagnostics.h"

namespace gfx {

std::optional<Problem> findWaiting(llvm::Function &Clone);

} // namespace gfx
