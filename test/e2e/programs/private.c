// Outer variables that each iteration writes before it reads them.
#include "check.h"

// The variable ends with the last iteration's value.
static int last_value(int *a, int n) {
  int square = -1;
#pragma offload target(gfx) inout(a : length(n))
  cilk_for (int i = 0; i < n; i++) {
    square = a[i] * a[i];
    a[i] = square - i;
  }
  return square;
}

static void declared_at_the_top(int *a, int n) {
  int i, k;
  float sum;
#pragma offload target(gfx) inout(a : length(n))
  cilk_for (i = 0; i < n; i++) {
    sum = 0;
    for (k = 0; k < i % 7; k++)
      sum += a[i] * k;
    a[i] = sum;
  }
}

static void arrays(int *a, int n) {
  int digits[4];
#pragma offload target(gfx) inout(a : length(n))
#pragma simd private(digits)
  cilk_for (int i = 0; i < n; i++) {
    int powers[4] = {1, 10, 100, 1000};
    for (int k = 0; k < 4; k++)
      digits[k] = a[i] / powers[k] % 10;
    powers[i % 4] = 0;
    a[i] = digits[i % 4] + powers[i % 3];
  }
}

int main(void) {
  int n = 3001, *a = new_ints(n);
  printf("%d\n", last_value(a, 0));
  printf("%d\n", last_value(a, n));
  SHOW_N(a, n);
  declared_at_the_top(a, n);
  SHOW_N(a, n);
  arrays(a, n);
  SHOW_N(a, n);
}
