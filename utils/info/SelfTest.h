// Tries every way to reach host memory on every device, and reports.
#ifndef GFX_UTILS_INFO_SELFTEST_H
#define GFX_UTILS_INFO_SELFTEST_H

namespace gfx::info {

/// Whether there was a device, and all its checks passed.
bool selfTest(bool Large);

} // namespace gfx::info

#endif
