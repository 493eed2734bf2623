// A scalar that the body only accumulates into is a reduction.
// E2E: -fno-finite-math-only
#include "check.h"
#include <math.h>

static long total;

static void integers(const int *a, int n) {
  unsigned char wrapping = 200;
  int count = 0, difference = 5, low = 1000, high = -1000, all = 1, any = 0;
  unsigned product = 3, both = ~0u, either = 0, parity = 1;
#pragma offload target(gfx) in(a : length(n))
  cilk_for (int i = 0; i < n; i++) {
    total += a[i];
    wrapping += a[i];
    if (a[i] > 0)
      count++;
    difference = difference - a[i];
    product *= a[i] | 1;
    both &= a[i] | 0xff0;
    either |= a[i] & 0x505;
    parity ^= a[i] + i;
    all = all && a[i] < 101;
    any = any || i == 4000;
    if (a[i] < low)
      low = a[i];
    high = high > a[i] ? high : a[i];
  }
  printf("%ld %d %d %d %u %x %x %x %d %d %d %d\n", total, wrapping, count,
         difference, product, both, either, parity, all, any, low, high);
}

// Sums of small whole numbers are exact in any order.
static void floats_in_a_nest(const int *a, int rows, int columns) {
  double sum = 0.5;
  float low = INFINITY, high = -INFINITY;
#pragma offload target(gfx) in(a : length(rows * columns))
  cilk_for (int y = 0; y < rows; y++)
    cilk_for (int x = 0; x < columns; x++) {
      float value = a[y * columns + x] * (x - y);
      sum += value;
      low = fminf(low, value);
      high = fmaxf(high, value);
    }
  printf("%a %a %a\n", sum, low, high);
}

static void from_an_inner_loop(const int *a, int n) {
  long pairs = 0;
#pragma offload target(gfx) in(a : length(n))
  cilk_for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      pairs += a[i] < a[j];
  SHOW(pairs);
}

static void guarded_extremes(const int *a, int n) {
  float high = -1000;
  int low = 1000;
  float least = 1000;
#pragma offload target(gfx) in(a : length(n))
  cilk_for (int i = 0; i < n; i++) {
    if (i > 8990) {
      float half = a[i] * 0.5f;
      if (half < least)
        least = half;
    }
    if (i > 8900 && a[i] % 2 && a[i] < low)
      low = a[i];
    float value = a[i];
    if (i % 300 != 1)
      continue;
    if (value > high)
      high = value;
  }
  printf("%d %a %a\n", low, high, least);
}

int main(void) {
  int *a = new_ints(9001);
  integers(a, 9001);
  floats_in_a_nest(a, 71, 113);
  from_an_inner_loop(a, 401);
  guarded_extremes(a, 9001);
}
