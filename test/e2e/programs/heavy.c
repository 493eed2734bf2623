// Loops with enough work to fill a device, and for the CPU to compile them
// again for its own instructions.
#include "check.h"

int main(void) {
  int n = 301;
  unsigned *a = (unsigned *)new_ints(n * n), *c = (unsigned *)new_ints(n * n);
  for (int round = 0; round < 4; round++) {
    unsigned long checksum = 0;
#pragma offload target(gfx) in(a : length(n * n)) inout(c : length(n * n))
    cilk_for (int i = 0; i < n; i++)
      cilk_for (int j = 0; j < n; j++) {
        unsigned sum = c[i * n + j];
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * a[k * n + j];
        c[i * n + j] = sum;
        checksum += sum;
      }
    SHOW(checksum);
  }
  SHOW_N(c, n * n);
}
