// What the driver has done, for TEST_ZE_COUNTS.
#ifndef GFX_TEST_DRIVERS_LEVEL_ZERO_COUNTS_H
#define GFX_TEST_DRIVERS_LEVEL_ZERO_COUNTS_H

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

#endif
