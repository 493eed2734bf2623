// Runs one launch on the CPU.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/launch/frame/Frame.h"
#include "runtime/threads/Workers.h"

namespace gfx {

/// Null when the host version is the one to run. So it is if the result has no
/// code, because compiling failed. The launch must have no conflict.
const Variant *chooseHostCode(const Options &Settings, Loop &State,
                              const Frame &Launch);

// All three see and update resident data.

/// One call of the host version, on this thread.
void runSerially(const Frame &Launch);
/// The host version, on as many threads as it repays. Of several exceptions,
/// the one from the earliest box is thrown.
void runHostVersion(const Frame &Launch, Workers &Threads);
/// Code from the image, likewise.
void runHostCode(const Frame &Launch, const Variant &Code, Workers &Threads);

} // namespace gfx
