// Runs one launch on the CPU.
#pragma once

#include "runtime/code/Variants.h"
#include "runtime/threads/Workers.h"

namespace gfx {

// All three see and update resident data.

/// One call of the host version, on this thread.
void runSerially(const Frame &Launch);
/// The host version, on as many threads as it repays. Of several exceptions,
/// the one from the earliest box is thrown.
void runHostVersion(const Frame &Launch, Workers &Threads);
/// Code from the image, likewise.
void runHostCode(const Frame &Launch, const Variant &Code, Workers &Threads);

} // namespace gfx
