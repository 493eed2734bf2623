// Turns an iteration that is a team into the code of one of its threads.
//
//   n = size[team];                    n = size[team];
//   tile[0] = 0;                       if (thread == 0)
//   gfx.for(region, 64, tile, n)  ==>    tile[0] = 0;
//   out[team] = tile[0];               gfx.join();
//                                      region(thread, tile, n);
//                                      gfx.join();
//                                      if (thread == 0) ...
//
// The iteration's own local variables become the team's.
#pragma once

#include "passes/clone/Clone.h"

namespace gfx {

/// Whether the inner loops of \p C, a group of Intel's, can be spread over its
/// threads. That takes no variable that iterations of any loop work on
/// together.
bool canFormGroup(const Clone &C);

/// \p C must be flattened, with its loads hoisted.
void formTeam(Clone &C);

} // namespace gfx
