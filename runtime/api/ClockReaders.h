// Tells the program's reading of a clock from those that must not wait.
#pragma once

namespace gfx {

/// Whether it is the program for which Caller, the return address of one of our
/// clocks, reads it. Drivers, allocators and the runtime do so with locks held
/// that a wait would need, and a signal handler may have interrupted them.
bool isReadByProgram(const void *Caller, bool MayHandleSignals);

} // namespace gfx
