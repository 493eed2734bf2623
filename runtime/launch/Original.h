// A loop that -qoffload-all has moved is followed by its OpenMP original, which
// runs unless the launch does.
#pragma once

#include "runtime/launch/Runtime.h"

namespace gfx {

/// Whether the original stands in for our own host version. It is what the
/// program had before, and runs on the threads that its other regions use.
bool prefersOriginal(const Options &Settings, const GfxRegion &Region,
                     bool OfTeam);

/// Whether a report has to see every launch.
bool isWatched(const Options &Settings);
/// For shortcuts.
Ticket takeTicket(const Runtime &Shared);

/// Tells the program to run the original, if that is clear without a look at
/// the loop. All threads of a team get the same answer. HasOneThread is
/// for a loop that would start its own team.
bool leaveAtOnce(Runtime &Shared, const GfxRegion &Region,
                 std::span<const GfxClause> List, uint64_t Count,
                 int (*HasOneThread)());

} // namespace gfx
