// Divisions and roots in an inner loop are correctly rounded: every root, and
// every divisor's digits against many dividends. Rounding the result in double
// again gives the same float.
// E2E: cuda
//
// RUN: %gfxcc -O2 -fno-math-errno -ffp-contract=off %s -lm -o %t
// RUN: env GFX_DUMP=%t.dump %t | FileCheck %s
// RUN: cat %t.dump/*.ptx | FileCheck %s --check-prefix=QUICK
// CHECK: 0 wrong
// QUICK-DAG: rsqrt.approx.ftz.f32
// QUICK-DAG: rcp.approx.ftz.f32
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>

union Word {
  unsigned bits;
  float number;
};
static float number(unsigned bits) { return (union Word){bits}.number; }

static int differ(float a, float b) {
  return ((union Word){.number = a}.bits != (union Word){.number = b}.bits) &
         ((a == a) | (b == b));
}

// The factor keeps the optimiser from narrowing the reference to float.
static int bad_root(float x, double one) {
  return differ(sqrtf(x), (float)sqrt(x * one));
}

static int bad_quotient(float a, float b, double one) {
  return differ(a / b, (float)(a * one / b));
}

int main(int argc, char **argv) {
  (void)argv;
  const double one = argc;
  unsigned long wrong = 0;
#pragma offload target(gfx)
  cilk_for (unsigned i = 0; i < 1 << 23; i++) {
    unsigned count = 0;
    for (unsigned j = 0; j < 512; j++) {
      const unsigned x = j << 23 | i;
      count += bad_root(number(x), one) + bad_root(number(x ^ 1), one);
    }
    wrong += count;
  }
#pragma offload target(gfx)
  cilk_for (unsigned i = 0; i < 1 << 23; i++) {
    unsigned count = 0, state = i;
    for (unsigned j = 0; j < 16384; j++) {
      state = (state ^ state >> 15) * 2654435761u + j;
      // A trip's quotients have the same exponents, so that one that is in range
      // is not redone for the other's sake.
      const float b = number(j << 23 | i);
      count += bad_quotient(number(state), b, one) +
               bad_quotient(number(state | 0x7fff00), b, one);
    }
    wrong += count;
  }
  printf("%lu wrong\n", wrong);
}
