// Every operator of `#pragma simd reduction`, from values other than its
// identity.
#include "check.h"

static void integers(const int *a, int n) {
  long sum = 7;
  int difference = 100, low = 50, high = -500, all = 1, any = 0;
  unsigned product = 3, both = ~4u, either = 1u << 30, parity = 9;
#pragma offload target(gfx) in(a : length(n))
#pragma simd reduction(+ : sum) reduction(- : difference)                      \
    reduction(* : product) reduction(& : both) reduction(| : either)           \
    reduction(^ : parity) reduction(&& : all) reduction(|| : any)              \
    reduction(min : low) reduction(max : high)
  cilk_for (int i = 0; i < n; i++) {
    sum += a[i];
    difference -= a[i];
    product *= a[i] | 1;
    both &= a[i] | 0xf0f4;
    either |= a[i] & 0x333;
    parity ^= a[i] * i;
    all = all && i != 777;
    any = any || i == 2000;
    low = a[i] + 120 < low ? a[i] + 120 : low;
    if (a[i] - 120 > high)
      high = a[i] - 120;
  }
  printf("%ld %d %u %x %x %x %d %d %d %d\n", sum, difference, product, both,
         either, parity, all, any, low, high);
}

static void floats(const float *a, int n) {
  float sum = 1, low = 100, high = -100;
  double product = 2;
#pragma offload target(gfx) in(a : length(n))
#pragma simd reduction(+ : sum) reduction(* : product) reduction(min : low)    \
    reduction(max : high)
  cilk_for (int i = 0; i < n; i++) {
    sum += a[i] * a[i];
    product *= 1 + a[i] / 1024.0;
    low = a[i] + 20 < low ? a[i] + 20 : low;
    high = a[i] - 20 > high ? a[i] - 20 : high;
  }
  double expected_sum = 1, expected_product = 2;
  for (int i = 0; i < n; i++) {
    expected_sum += a[i] * a[i];
    expected_product *= 1 + a[i] / 1024.0;
  }
  expect_near("sum", sum, expected_sum, 1e-4);
  expect_near("product", product, expected_product, 1e-11);
  printf("%a %a\n", low, high);
}

static void arrays(const int *a, int *totals, int n) {
  int bins[8] = {1, 2, 3};
#pragma offload target(gfx) in(a : length(n))
#pragma simd reduction(+ : bins, totals[1 : 2])
  cilk_for (int i = 0; i < n; i++) {
    bins[a[i] & 7]++;
    totals[1 + i % 2] += a[i];
  }
  SHOW(bins);
  SHOW_N(totals, 4);
}

int main(void) {
  int n = 10007, *a = new_ints(n);
  integers(a, 0);
  integers(a, 1);
  integers(a, n);
  floats(new_floats(n), n);
  arrays(a, new_ints(4), n);
}
