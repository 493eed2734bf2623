// Keeps timers true while launches run ahead.
#pragma once

namespace gfx {

/// Whether the program's calls reach our clocks. They do not if this library
/// was opened after the C library.
bool ownsClocks();

/// Waits for the work that has been left on any device.
void settleDevices();

} // namespace gfx
