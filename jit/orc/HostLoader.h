// The interface of libgfxorc, which the runtime opens only when it has code
// for the CPU to load.
#pragma once

#include <cstddef>

/// Links an object from `gfx-jit --target=host` into this process, for good,
/// and returns the address of \p Symbol in it. On failure, returns null and
/// leaves the reason in \p Error. Any thread may call it.
extern "C" __attribute__((visibility("default"))) void *
gfxOrcLoad(const void *Object, size_t Size, const char *Symbol, char *Error,
           size_t ErrorSize);
