// A loop that may throw stays on the host, and its exception arrives.
// E2E: fallback
#include "check.h"

int main() {
  int n = 1000, *a = new_ints(n);
  a[617] = 5000;
  try {
#pragma offload target(gfx) in(a : length(n))
    cilk_for (int i = 0; i < n; i++)
      if (a[i] > 100)
        throw i;
  } catch (int index) {
    SHOW(index);
  }
}
