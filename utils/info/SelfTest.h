// Tries every way to reach host memory on every device, and reports.
#pragma once

namespace gfx::info {

/// Whether there was a device, and all its checks passed.
bool selfTest(bool Large);

} // namespace gfx::info
