// Data that stays on the device from one region to the next.
#include "check.h"

// With no clause, pointers use the resident ranges that they point into.
static void step(int *to, const int *from, int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    to[i] = (from[i] + from[(i + 1) % n]) / 2 + i;
}

static void by_transfer(int n) {
  int *u = new_ints(n + 8), *v = new_ints(n + 8);
#pragma offload_transfer target(gfx) in(u, v : length(n + 8) free_if(0))
  for (int time = 0; time < 5; time++) {
    step(v + 4, u + 8, n);
    step(u + 8, v + 4, n);
  }
#pragma offload_transfer target(gfx) out(u : length(n + 8) alloc_if(0) free_if(0))
  SHOW_N(u, n + 8);

  // New values for a range that is still there.
  FILL(u, n + 8);
#pragma offload_transfer target(gfx) in(u : length(n + 8) alloc_if(0) free_if(0))
  step(v + 4, u + 8, n);
#pragma offload_transfer target(gfx) out(v : length(n + 8) alloc_if(0))        \
    nocopy(u : length(n + 8) free_if(1))
  SHOW_N(v, n + 8);
}

static void by_clause(int n) {
  int *a = new_ints(n), *scratch = new_ints(n);
#pragma offload target(gfx) in(a : length(n) alloc_if(1) free_if(0))           \
    nocopy(scratch : length(n) alloc_if(1))
  cilk_for (int i = 0; i < n; i++)
    scratch[i] = a[n - 1 - i] * 3;

  for (int round = 0; round < 3; round++) {
#pragma offload target(gfx) nocopy(a) nocopy(scratch : length(n) free_if(round == 2))
    cilk_for (int i = 0; i < n; i++)
      a[i] += scratch[i];
  }
#pragma offload_transfer target(gfx) out(a : length(n) alloc_if(0) free_if(1))
  SHOW_N(a, n);
}

int main(void) {
  by_transfer(500);
  by_clause(301);
}
