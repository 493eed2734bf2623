// Measures the local variables of a SPIR-V kernel. Drivers do not tell.
#ifndef GFX_RUNTIME_SPIRVLOCALS_H
#define GFX_RUNTIME_SPIRVLOCALS_H

#include "runtime/Bytes.h"

#include <cstdint>

namespace gfx {

/// The bytes that one thread keeps in memory, in all functions together.
uint64_t countLocalBytes(Bytes Module);

} // namespace gfx

#endif
