// The largest of zeros of both signs is the same whether or not a launch finds
// its own code ready.
// E2E: gpu
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: env GFX_JIT_THREADS=2 %t > %t.cold
// RUN: env GFX_JIT_THREADS=2 %t > %t.warm
// RUN: diff %t.cold %t.warm
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 1 << 20 };
static float x[N];

#define FILL(name, value)                                                      \
  void name(void) {                                                            \
    _Pragma("offload target(gfx)") cilk_for (int i = 0; i < N; i++)            \
      x[i] = value;                                                            \
  }
// Code is guessed only for a program with several kernels.
FILL(fill, -1) FILL(other, 2) FILL(third, 3)

int main(void) {
  fill();
  x[1] = 0.0f, x[256] = -0.0f;
  sleep(1);
  float most = -INFINITY;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    most = fmaxf(most, x[i]);
  printf("%g\n", most);
  return most != 0;
}
