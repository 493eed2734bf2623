// if(0) runs on the host, and sees and updates the current copy of resident
// data.
#include "check.h"

static void copied(int *a, int n, int on_device) {
#pragma offload target(gfx) if(on_device) inout(a : length(n))
  cilk_for (int i = 0; i < n; i++)
    a[i] = 2 * a[i] - i;
}

static void resident(int *a, int n, int on_device) {
#pragma offload target(gfx) if(on_device)
  cilk_for (int i = 0; i < n; i++)
    a[i] = 3 * a[i] + i;
}

int main(void) {
  int n = 300, *a = new_ints(n);
  for (int round = 0; round < 3; round++) {
    copied(a, n, round % 2);
    SHOW_N(a, n);
  }

#pragma offload_transfer target(gfx) in(a : length(n) free_if(0))
  for (int round = 0; round < 6; round++)
    resident(a, n, round % 2 == 0);
#pragma offload_transfer target(gfx) out(a : length(n) alloc_if(0))
  SHOW_N(a, n);
}
