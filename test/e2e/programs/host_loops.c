// A cilk_for with no pragma runs on the CPU, where its body may do anything.
// E2E: host
#include "check.h"

#if !defined(SERIAL) && !(defined(__INTEL_OFFLOAD) && defined(__cilk))
#error "the plugin defines __INTEL_OFFLOAD and __cilk"
#endif

// Runs loops inside the iterations of others.
static long count_paths(int depth) {
  long paths = 1;
  if (depth > 0)
    cilk_for (int branch = 0; branch < 3; branch++)
      paths += count_paths(depth - 1);
  return paths;
}

static void library_calls(void) {
  static char labels[500][8];
#pragma cilk grainsize = 16
  cilk_for (int i = 0; i < 500; i++)
    snprintf(labels[i], sizeof labels[i], "#%d", i);
  SHOW(labels);
}

static void rows_of_pointers(int n) {
  int *rows[20];
  for (int y = 0; y < 20; y++)
    rows[y] = new_ints(n);
  cilk_for (int y = 0; y < 20; y++)
    cilk_for (int x = 0; x < n; x++)
      rows[y][x] += x * y;
  for (int y = 0; y < 20; y++)
    SHOW_N(rows[y], n);
}

int main(void) {
  printf("%ld\n", count_paths(6));
  library_calls();
  rows_of_pointers(77);
}
