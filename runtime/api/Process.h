// The one runtime of the process, which the exported functions share.
#pragma once

// These declarations decide what the library exports, so this header is the
// first that a file of api/ includes.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#include "gfx/gfx_rt.h"
#pragma GCC visibility pop

#include "runtime/queue/Session.h"

#define GFX_EXPORT extern "C" __attribute__((visibility("default")))

namespace gfx {

class KernelTable;

// Each starts at its first use, and is never destroyed.
Session &session();
inline Runtime &runtime() { return session().Shared; }
KernelTable &kernelTable();

/// That of OpenMP and OpenACC, or null for the host. It needs a DriverUse.
Gpu *currentDevice();

} // namespace gfx
