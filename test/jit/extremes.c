// The CPU finds a minimum and a maximum in vectors, and passes over NaNs as the
// serial loop does.
// RUN: %gfxcc -O2 %s -o %t
// RUN: env GFX_DEVICE=cpu GFX_HOST_JIT_WORK=0 GFX_LOG_OFFLOAD=1 %t 2>&1 | FileCheck %s
// CHECK: code=jit
// CHECK: -7 9

// RUN: %gfx-jit --target=host %S/Inputs/least.ll --ir-after=optimize \
// RUN:   | FileCheck %s --check-prefix=VECTOR
// VECTOR: load <{{[0-9]+}} x float>

#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>

enum { N = 1001 };
static float a[N];

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i % 3 ? NAN : i % 5;
  a[300] = -7, a[600] = 9;
  float low = 1, high = 1;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    low = a[i] < low ? a[i] : low;
    high = high < a[i] ? a[i] : high;
  }
  printf("%g %g\n", low, high);
}
