// Reads from a SPIR-V kernel what no driver tells about it.
#pragma once

#include "runtime/support/Bytes.h"

#include <cstdint>

namespace gfx {

/// The bytes that one thread keeps in memory, in all functions together.
uint64_t countLocalBytes(Bytes Module);

bool hasAtomics(Bytes Module);

} // namespace gfx
