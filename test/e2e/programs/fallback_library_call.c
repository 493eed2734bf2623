// A call to code that the compiler cannot see keeps a loop on the host, where
// it still works on the current copy of resident data.
// E2E: fallback
#include "check.h"

int main(void) {
  int n = 400, *a = new_ints(n);
#pragma offload_transfer target(gfx) in(a : length(n) free_if(0))
#pragma offload target(gfx) nocopy(a)
  cilk_for (int i = 0; i < n; i++) {
    char text[16];
    snprintf(text, sizeof text, "%d7", a[i]);
    a[i] = atoi(text);
  }
#pragma offload_transfer target(gfx) out(a : length(n) alloc_if(0))
  SHOW_N(a, n);
}
