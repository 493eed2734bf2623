// What the driver has done, for TEST_ZE_COUNTS.
#pragma once

#include <cstdint>

namespace gfx::test_driver {

struct Counters {
  uint64_t BytesCopied = 0;
  uint64_t BytesAllocated = 0;
  uint64_t Launches = 0;
  uint64_t SpirvBuilds = 0;
  uint64_t Imports = 0; ///< By either route.
};

inline Counters Counts;

} // namespace gfx::test_driver
