// Threads add to one address, all together or only some of them. The addends
// are whole numbers, so the order does not show.
#include "check.h"

enum { N = 1000 };
static float a[N], small[2];
static double wide[2];

int main(void) {
  FILL(a, N);
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    __atomic_fetch_add(&small[0], a[i], __ATOMIC_RELAXED);
    for (int j = 0; j < (i < 200 ? 2 : i % 3); j++)
      __atomic_fetch_add(&wide[1], (double)a[i] + j, __ATOMIC_RELAXED);
    // With these, neither array can go to bins.
    if (i == 77) {
      small[1] = a[i];
      wide[0] = a[i];
    }
  }
  SHOW(small);
  SHOW(wide);
}
