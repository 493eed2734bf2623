// Touches memory that may be protected or unmapped, without ever faulting.
#pragma once

#include "runtime/support/Span.h"

namespace gfx {

/// This thread's stack. Empty if it cannot be found.
Span findOwnStack();

/// Copies a few bytes, or returns false if they cannot be read.
bool tryRead(void *To, Span From);

/// Copies the pages of From that can be read, and skips the others. Neither a
/// sanitizer nor a thread that unmaps them meanwhile can upset it.
void copyReadable(void *To, Span From);

/// A store that a loop never reaches may point at read-only memory. Returns
/// the first run of Bytes that is writable, judging a span by its two ends.
/// Nobody else may be using them.
Span firstWritable(Span Bytes);

/// Whether the page of an address that can be read can also be written. It
/// stores nothing, so others may be using the page.
bool isPageWritable(uint64_t Address);

} // namespace gfx
