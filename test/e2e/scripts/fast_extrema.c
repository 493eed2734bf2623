// Under -ffast-math, a minimum or a maximum is right, although its identity is a
// NaN or an infinity.
// RUN: %gfxcc -O2 -ffast-math %s -lm -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t | FileCheck %s
// RUN: %t | FileCheck %s
// RUN: %gfxcc -O0 -ffast-math %s -lm -o %t
// RUN: %t | FileCheck %s
// CHECK: 52 100 1 50
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>

enum { N = 300000 };
static float a[N];

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i % 100 + 1;
  float least_late = 1e9, most = -1, least = 1e9, most_early = -1;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    if (i % 100 > 50 && i < N / 2)
      least_late = fminf(least_late, a[i]);
    most = fmaxf(a[i], most);
    least = a[i] < least ? a[i] : least;
    most_early = i < 50 ? fmaxf(most_early, a[i]) : most_early;
  }
  printf("%g %g %g %g\n", least_late, most, least, most_early);
}
