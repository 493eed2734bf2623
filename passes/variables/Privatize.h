// Gives each iteration of a kernel its own variables.
//
//   *sum += a[i];              acc = gfx.accumulator(sum); *acc += a[i];
//   *t = a[i]; b[i] = *t; ==>  t1 = a[i]; b[i] = t1; if (i == n - 1) *t = t1;
#pragma once

#include "passes/variables/Variables.h"

namespace gfx {

/// Rewrites \p C and drops its declarations.
void privatize(Clone &C, const Variables &Shared);

} // namespace gfx
