// The value that a variable starts with counts as it does in the serial loop.
#include "check.h"
#include <stdbool.h>

// Only values above `limit` are stored to.
static void flags(const int *a, int n, int limit, int *optional) {
  int status = -1, wide = 7, other = 3, sought = -1, declared = -1;
  int seen[4] = {5, 0, -1, 9};
  unsigned char mask = 255;
#pragma offload target(gfx)
#pragma simd reduction(|| : declared, seen)
  cilk_for (int i = 0; i < n; i++) {
    if (a[i] > limit)
      status = 1, mask = 0, other = 2, declared = 1;
    wide = a[i] > limit ? 0 : wide;
    if (sought != 1 && a[i] > limit)
      sought = 1;
    if (a[i] > limit)
      seen[a[i] & 1] = 1;
    if (limit < 100)
      *optional += 1;
  }
  printf("%d %d %d %d %d %d\n", status, wide, other, sought, declared, mask);
  SHOW(seen);
}

static void truths(const int *a, int n) {
  int always = -1, sorted = 1;
  bool any = false, all = true, odd = true, declared = false, each[3] = {false, true};
#pragma offload target(gfx)
#pragma simd reduction(+ : declared, each)
  cilk_for (int i = 0; i < n; i++) {
    always = always || a[i] > 100;
    if (i > 0)
      sorted = sorted && a[i - 1] <= a[i];
    any += a[i] > 50;
    all *= a[i] < 200;
    odd ^= a[i] > 7;
    declared += abs(a[i]) % 2;
    each[i % 3] += a[i] > 90;
  }
  printf("%d %d\n", always, sorted);
  SHOW(any), SHOW(all), SHOW(odd), SHOW(declared), SHOW(each);
}

int main(void) {
  int n = 20011, *a = new_ints(n), count = 0;
  flags(a, n, 100, NULL);
  flags(a, n, 90, &count);
  SHOW(count);
  truths(a, n);
}
