/* Loops over the rows of a matrix, which print a digest of all that they wrote.
   They are heavy enough to be compiled for their sizes. */
#ifndef ROWS_H
#define ROWS_H

#include "check.h"

enum { WORDS = 1 << 20 };
/* Whole numbers from -100 to 100, unless a test changes them. */
static float *a;
static int *k;

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COLUMNS (int j = 0; j < m; j++)

/* The body has row `i` of `n`, with `m` columns, and writes to `c`. */
#define ROWS(name, ...)                                                        \
  static void name(int *c, const float *a, const int *k, int n, int m) {       \
    PRAGMA(offload target(gfx) in(a, k : length(WORDS))                        \
               inout(c : length(WORDS)))                                       \
    cilk_for (int i = 0; i < n; i++) __VA_ARGS__                               \
  }

#define RUN(name, n, m) run(#name, name, n, m)
static void run(const char *name,
                void (*loop)(int *, const float *, const int *, int, int),
                int n, int m) {
  if (!a) {
    a = (float *)malloc(WORDS * sizeof *a);
    FILL(a, WORDS);
    k = new_ints(WORDS);
  }
  int *c = new_ints(WORDS);
  loop(c, a, k, n, m);
  uint64_t digest = 0;
  for (int at = 0; at < WORDS; at++)
    digest = (digest ^ digest >> 29 ^ (uint32_t)c[at]) * 1099511628211u;
  printf("%s %016llx\n", name, (unsigned long long)digest);
  free(c);
}

#endif
