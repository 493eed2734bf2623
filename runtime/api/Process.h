// What the exported functions share: the process's one runtime.
#pragma once

#include "runtime/queue/Session.h"

#define GFX_EXPORT extern "C" __attribute__((visibility("default")))

namespace gfx {

class KernelTable;

// Each starts at its first use, and is never destroyed.
Runtime &runtime();
Session &session();
KernelTable &kernelTable();

/// Waits for the queue, if there is one. It copies nothing back: the memory may
/// be gone, and a later wait still can.
void drainAtExit();

} // namespace gfx
