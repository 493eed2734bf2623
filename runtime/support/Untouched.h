// Finds memory that is known to hold zeros, without touching it.
#pragma once

#include "runtime/support/Span.h"

namespace gfx {

/// The long runs of pages that the system has never had to provide.
SpanSet findUntouched(Span Bytes);

} // namespace gfx
