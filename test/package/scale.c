/* cilk_for, the pragmas and __declspec, in C. */
#include "loops.h"
#include <cilk/cilk.h>

#ifndef __INTEL_OFFLOAD
#error "the compiler and the tools should see the same code"
#endif

__declspec(target(gfx)) static int times(int a, int b) { return a * b; }

void scale(int *values, int count, int factor) {
#pragma offload target(gfx) inout(values : length(count))
#pragma simd
  cilk_for (int i = 0; i < count; i++)
    values[i] = times(values[i], factor);
}
