// Keeps timers true while launches run ahead.
#pragma once

namespace gfx {

/// Whether the program's calls reach our clocks, and so our exit and strtok.
/// They do not if this library was opened after the C library.
bool ownsClocks();

/// Waits for the work that has been left on any device.
/// With OnlyUnannounced, it passes over a device where all that is left will be
/// waited for by the thread that launched it.
void settleDevices(bool OnlyUnannounced = false);

} // namespace gfx
