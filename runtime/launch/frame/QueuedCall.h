// What the queue is doing on this thread.
#pragma once

#include "runtime/support/Span.h"

namespace gfx {

/// A queued call of a kernel function, as its loops see it.
struct KernelRun {
  bool KeepsData = false; ///< Shared bytes may stay on the device.
  SpanSet Touched;        ///< Those that may have stayed.
};

/// This thread works for a task, so it must never wait for the queue.
inline thread_local bool InsideTask = false;
/// Null outside a queued kernel function, and in the bodies of its loops.
inline thread_local KernelRun *CurrentKernel = nullptr;

} // namespace gfx
