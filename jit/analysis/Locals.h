// Tells how the trips of an inner loop use the iteration's local arrays.
#pragma once

#include "jit/analysis/InnerLoop.h"

namespace gfx {

/// Whether no value in \p Local passes from one trip to another, or into or out
/// of the loop.
bool belongsToTrip(const llvm::AllocaInst &Local, const InnerLoop &Loop);

/// Whether \p Local is only loaded and stored, through pointers that can lead
/// nowhere else, so that it could be moved to another kind of memory.
bool isMovable(const llvm::AllocaInst &Local);

/// The locals that \p Loops write and that outlive a trip.
llvm::SmallVector<llvm::AllocaInst *>
findWrittenLocals(llvm::ArrayRef<InnerLoop> Loops);

} // namespace gfx
