// The kinds of memory that the self-test offers to each route.
#pragma once

#include "runtime/device/PinCheck.h"

namespace gfx::info {

struct MemoryKind {
  const char *Name;
  /// Says how the memory was reached, or throws Error.
  std::string (*Try)(PinCheck &);
};

/// Large adds an array of over 4 GB.
std::span<const MemoryKind> memoryKinds(bool Large);

} // namespace gfx::info
