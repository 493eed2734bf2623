// Pointers and earlier variables as control variables, limits that are
// evaluated once, and `continue`.
#include "check.h"

static int limit_calls;

static int limit(int n) {
  limit_calls++;
  return n;
}

static void pointer(int *values, int n) {
#pragma offload target(gfx) inout(values : length(n))
  cilk_for (int *p = values + 1; p < values + n; p += 2)
    *p += p - values;
}

static int declared_earlier(int *values, const int *n) {
  int i;
#pragma offload target(gfx) inout(values : length(*n))
  cilk_for (i = 2; i < *n; i += 5)
    values[i] *= i;
  return i;
}

static void skipping(int *values, int n) {
#pragma offload target(gfx) inout(values : length(n))
  cilk_for (int i = 0; i < limit(n); i++) {
    if (values[i] % 3 == 0)
      continue;
    for (int k = 0;; k++)
      if (k * k > values[i]) {
        values[i] = k;
        break;
      }
  }
#ifdef SERIAL
  limit_calls = 1;
#endif
}

int main(void) {
  int n = 333, *values = new_ints(n + 1);
  pointer(values, n);
  SHOW_N(values, n + 1);
  int after = declared_earlier(values, &n);
  SHOW(after);
  SHOW_N(values, n + 1);
  skipping(values, n);
  SHOW(limit_calls);
  SHOW_N(values, n + 1);
}
