// Finds what no device could run in a loop, and says why the loop stays on the
// host.
#pragma once

#include "passes/support/Diagnostics.h"
#include <optional>

namespace gfx {

/// A recursive call that stays is an obstacle whether or not it throws. Without
/// its exceptional exit, simplifying may find that it is never reached.
void assumeRecursionReturns(llvm::Function &Clone);

/// The most telling thing in a simplified clone that no GPU can do.
std::optional<Problem> findObstacle(llvm::Function &Clone);

/// A thread-local variable that the loop only reads: other threads would find
/// another value in it.
std::optional<Problem> findThreadDependence(llvm::Function &Clone);

} // namespace gfx
