// Orders a pragma against the queue: signal, wait and offload_wait.
#pragma once

#include "runtime/launch/Launcher.h"
#include "runtime/queue/Session.h"

namespace gfx {

/// Queues a copy of a region with signal. Runs any other, after the work that
/// it has to follow.
void launchInOrder(Session &Whole, const GfxRegion &Region,
                   std::span<const GfxClause> List, const void *Captures,
                   uint64_t Count, Hold *Held);

} // namespace gfx
