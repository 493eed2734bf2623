// Keeps timers true while launches run ahead.
#pragma once

namespace gfx {

/// Whether our clocks can wait for launches. They cannot if the program has an
/// allocator in its own file, or if this library comes after the C library.
/// When they can, the program's calls reach our exit and strtok too.
bool ownsClocks();

/// Waits for the work that has been left on any device.
/// With OnlyUnannounced, it passes over a device where all that is left will be
/// waited for by the thread that launched it.
void settleDevices(bool OnlyUnannounced = false);

} // namespace gfx
