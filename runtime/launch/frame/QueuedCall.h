// What a launch needs to know of the queued call that it belongs to.
#pragma once

#include "runtime/support/Span.h"

namespace gfx {

/// A queued call of a kernel function, as its loops see it.
struct QueuedCall {
  bool KeepsData = false; ///< Shared bytes may stay on the device.
  SpanSet Touched;        ///< Those that may have stayed.
};

/// Null outside a queued kernel function, and in the bodies of its loops.
inline thread_local QueuedCall *CurrentCall = nullptr;

} // namespace gfx
