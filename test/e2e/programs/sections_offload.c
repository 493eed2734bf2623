// Array notation as the offloaded statement, in a loop's body and in a callee.
// clang-format off
#include "twin.h"

static int dot(const int *x, const int *y, int n) {
  TWIN((return __sec_reduce_add(x[0:n] * y[0:n]);),
       (int s = 0; EACH(i, n) s += x[i] * y[i]; return s;))
}

static int grid[40][50];

int main(void) {
  int n = 2000, *a = new_ints(n), *b = new_ints(n);
#pragma offload target(gfx) in(a, b : length(n)) inout(grid)
  TWIN((if (grid[:][:] == 0) grid[:][:] = a[__sec_implicit_index(0)] * b[3] + __sec_implicit_index(1);),
       (EACH(i, 40) EACH(j, 50) grid[i][j] = a[i] * b[3] + j;))
  SHOW(grid);

#pragma offload target(gfx) inout(a[0:n]) in(b[0:n])
  TWIN((a[0:n] += b[n - 1:n:-1];), (EACH(i, n) a[i] += b[n - 1 - i];))
  SHOW_N(a, n);

  long sum = 5;
#pragma offload target(gfx) in(grid)
  TWIN((sum += __sec_reduce_add(grid[:][:]);),
       (EACH(i, 40) EACH(j, 50) sum += grid[i][j];))
#pragma offload target(gfx) in(a[0:n])
  TWIN((long at = __sec_reduce_max_ind(a[0:n]);),
       (long at = 0; EACH(i, n) at = a[i] > a[at] ? i : at;))
  printf("%ld %ld\n", sum, at);

#pragma offload target(gfx) in(a : length(n)) inout(b : length(n))
  cilk_for (int row = 0; row < n / 8; row++) {
    int t[8], *x = a + 8 * row, low = 1000;
    TWIN((t[:] = x[7:8:-1]; low = __sec_reduce_min(t[:]);
          b[8 * row:8] = t[:] - low + dot(t, x, 8);),
         (EACH(i, 8) t[i] = x[7 - i]; EACH(i, 8) low = t[i] < low ? t[i] : low;
          EACH(i, 8) b[8 * row + i] = t[i] - low + dot(t, x, 8);))
  }
  SHOW_N(b, n);
}
