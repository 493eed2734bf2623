// Closes the ways out of an iteration.
//
// A body's exceptions go on to cleanups and handlers that stay behind in the
// function around the loop. So the iteration catches everything, runs its own
// cleanups and handlers, and throws again what they have not handled:
//
//   pad: landingpad cleanup              pad: landingpad cleanup catch ptr null
//        call @local.dtor()        ==>        call @local.dtor()
//        br label %outer.cleanup              call @__gfx_rethrow(%exception)
#pragma once

#include "passes/loops/CountedLoop.h"

namespace gfx {

/// A branch that leaves the iteration other than to the latch, by unwinding,
/// or to abort; or null.
llvm::Instruction *findEarlyExit(const CountedLoop &Loop,
                                 const BlockSet &Blocks);

/// Adds to \p Blocks, which has no early exit, until only the latch follows it.
void closeExits(const CountedLoop &Loop, BlockSet &Blocks);

} // namespace gfx
