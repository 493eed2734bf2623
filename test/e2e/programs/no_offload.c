// With -qno-offload, the pragmas do nothing and loops stay on the host.
// E2E: host -qno-offload
#include "check.h"

#if defined(__INTEL_OFFLOAD) || !(defined(__cilk) || defined(SERIAL))
#error "-qno-offload removes __INTEL_OFFLOAD and keeps __cilk"
#endif

__declspec(target(gfx)) static int twice(int value) { return 2 * value; }

int main(void) {
  int n = 1000, *a = new_ints(n), sum = 0;
#pragma offload_transfer target(gfx) in(a : length(n) free_if(0))
#pragma offload target(gfx) nocopy(a)
  cilk_for (int i = 0; i < n; i++)
    sum += a[i] = twice(a[i]);
#pragma offload_transfer target(gfx) out(a : length(n) alloc_if(0))
  SHOW_N(a, n);
  SHOW(sum);
}
