// Under -ffast-math, exponentials, logarithms and powers stay close to libm's,
// and a power keeps its special bases.
// E2E: gpu
//
// RUN: %gfxcc -O2 -ffast-math %s -lm -o %t
// RUN: %t | FileCheck %s
// CHECK: 0 wrong
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>

enum { N = 700 };
static float x[N], y[N], power[N], others[N];

static int differs(float got, double want) {
  return !(fabs(got - want) <= 1e-5 * fabs(want));
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = (i % 25 - 12) / 4.f;
    y[i] = x[i] > 0 ? i % 7 * 0.7f - 2 : x[i] < 0 ? i % 7 - 3 : i % 7;
  }
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    power[i] = powf(x[i], y[i]);
    others[i] = expf(x[i]) + logf(x[i] + 9) + log10f(y[i] + 9);
  }
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += differs(power[i], pow(x[i], y[i])) +
             differs(others[i], exp(x[i]) + log(x[i] + 9.) + log10(y[i] + 9.));
  printf("%d wrong\n", wrong);
}
