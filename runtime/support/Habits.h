// Tells from what a program imports whether it could notice work that the
// runtime does behind its back.
#pragma once

#include <string_view>

namespace gfx {

/// A function by which it could notice threads that run gfx-jit and load code,
/// or nothing. PrecedesLibc says that its calls reach the runtime's strtok.
std::string_view findBarToCompilingAside(bool PrecedesLibc);

/// Whether it could notice that, or a driver that starts before it is wanted.
bool couldNoticeEarlyStart();

/// Whether it, or a library that it has or may load, can install a handler.
bool mayHandleSignals();

} // namespace gfx
