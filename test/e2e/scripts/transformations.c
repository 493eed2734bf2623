// Loops that are heavy enough to be compiled for their sizes, in the shapes that
// gfx-jit transforms. Each runs on the device and serially, on numbers whose
// sums are exact in any order. No size is a multiple of a tile.
//
// RUN: %gfxcc -O2 -Werror -ffp-contract=off %s -lm -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t | FileCheck %s --implicit-check-not=wrong
// CHECK: 28 loops
#include <cilk/cilk.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 5 << 20 };
static float *a, *b, *got, *want;
static int *numbers, loops;

#define OFFLOAD                                                                \
  _Pragma("offload target(gfx) in(a, b, numbers : length(WORDS)) inout(c : length(WORDS))")
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Defines a function twice: as it is written, and as serial code. FOR and SIMD
// are the parallel constructs.
#define LOOP(name, ...)                                                        \
  static void name##_serial(float *c, int n, int m) {                          \
    EXPAND(for, , __VA_ARGS__)                                                 \
  }                                                                            \
  static void name(float *c, int n, int m) {                                   \
    EXPAND(cilk_for, OFFLOAD, __VA_ARGS__)                                     \
  }
#define EXPAND(keyword, pragma, before, first, ...)                            \
  before;                                                                      \
  pragma keyword first __VA_ARGS__
#define ROWS (int i = 0; i < n; i++)
#define COLUMNS for (int j = 0; j < m; j++)
#define DEPTH for (int k = 0; k < depth; k++)

// Only the outer loop is marked, so each of these also tests that an inner loop
// joins the space exactly when it may.
LOOP(product, int depth = 52, ROWS, COLUMNS {
  float sum = 0;
  DEPTH sum += a[i * depth + k] * b[k * m + j];
  c[i * m + j] = sum;
})
LOOP(product_in_place, int depth = 37, ROWS, COLUMNS {
  float sum = c[i * m + j];
  DEPTH sum += a[k * n + i] * b[j * depth + k];
  c[i * m + j] = sum;
})
LOOP(product_of_doubles, int depth = 40, ROWS, COLUMNS {
  double least = 1e9;
  DEPTH least = fmin(least, (double)a[i * depth + k] + b[k * m + j]);
  c[i * m + j] = least > 3 ? least : -1;
})
LOOP(records, , ROWS, {
  float *own = c + 7 * i + 1;
  const float *other = a + 6 * i;
  own[0] += own[3] * other[1];
  own[4] = own[0] + other[2] - other[5];
  own[5] -= own[2];
})
LOOP(transpose, , ROWS, COLUMNS c[i * m + j] = a[j * n + i] + b[i * m + j];)
LOOP(transpose_in_place, , ROWS, COLUMNS c[i * m + j] -= a[j * n + i];)
LOOP(stencil, , (int i = 1; i < n - 1; i++), for (int j = 1; j < m - 1; j++) {
  int at = i * m + j;
  c[at] = a[at - 1] + 2 * a[at + 1] + 3 * a[at - m] + 4 * a[at + m] + a[at];
})
LOOP(guarded_stencil, , ROWS, COLUMNS {
  int at = i * m + j;
  if (i > 0 && j > 0)
    c[at] = a[at - m] - a[at - 1];
  else if (a[at] > 2)
    c[at] += 1;
})
LOOP(bytes, , (int i = 1; i < n - 1; i++), for (int j = 1; j < m - 1; j++) {
  int sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      sum += ((uint8_t *)numbers)[(i + y) * m + j + x] * (y + 2 * x + 4);
  ((uint8_t *)c)[i * m + j] = sum;
})
LOOP(prefix_sums, , ROWS, for (int j = 1; j < m; j++) c[i * m + j] += c[i * m + j - 1];)
LOOP(reads_ahead, , ROWS, for (int j = 0; j < m - 1; j++) c[i * m + j] += c[i * m + j + 1];)
LOOP(first_column, , ROWS, {
  float first = c[i * m];
  COLUMNS c[i * m + j] -= first;
})

// Rows: in their own order, and in any.
LOOP(row_in_order, , ROWS, {
  float sum = 0;
  COLUMNS sum = sum / 2 + a[i * m + j] * b[j];
  c[i] = sum;
})
LOOP(row_sums, , ROWS, {
  float sum = c[i];
  PRAGMA(simd reduction(+ : sum))
  COLUMNS sum += a[i * m + j] * b[j];
  c[i] = sum;
})
LOOP(few_long_rows, , ROWS, {
  int sum = 0, most = -1;
  COLUMNS sum += numbers[i * m + j] & 15, most = numbers[i * m + j] > most ? numbers[i * m + j] : most;
  c[2 * i] = sum, c[2 * i + 1] = most;
})
LOOP(normalise, , ROWS, {
  float most = 0, sum = 0;
  COLUMNS most = fmaxf(most, a[i * m + j]);
  PRAGMA(simd reduction(+ : sum))
  COLUMNS sum += c[i * m + j] = a[i * m + j] - most;
  c[i * m] += 1;
  COLUMNS c[i * m + j] += sum;
})
LOOP(ragged_rows, , ROWS, {
  float sum = 0;
  PRAGMA(simd reduction(+ : sum))
  for (int at = i * m; at < i * m + numbers[i] % m; at++)
    sum += a[at] * b[numbers[at]];
  c[i] = sum;
})
LOOP(overwritten_rows, , ROWS, for (int pass = 0; pass < 3; pass++)
  COLUMNS c[i * (m + 2) + pass + j] = pass;)

// Streams.
LOOP(shifted, , (int i = 3; i < n; i++), c[i] = a[i - 3] * b[i + 2] + c[i];)
LOOP(structures, , ROWS, {
  c[4 * i] += a[2 * i], c[4 * i + 1] += a[2 * i + 1];
  c[4 * i + 3] = c[4 * i + 2];
})
LOOP(backwards, , ROWS, c[n - i] = a[i] + b[numbers[i]];)
LOOP(filter, , ROWS, {
  float sum = 0;
  COLUMNS sum += a[i + j] * b[j];
  c[i] = sum;
})
LOOP(escape, , ROWS, {
  int steps = 0;
  for (int x = numbers[i]; x > 1 && steps < m; steps++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  c[i] = steps;
})
LOOP(total, long sum = 5, ROWS, COLUMNS sum += numbers[i * m + j] * (j & 3); c[0] = sum % 65521;)
LOOP(histogram, memset(c, 0, 1024), ROWS,
     __atomic_fetch_add((int *)c + (uint8_t)numbers[i], 2, __ATOMIC_SEQ_CST);)
static void counts(float *c, int n, int m) {
  int *bins = (int *)c;
#pragma offload target(gfx) in(numbers : length(n))
#pragma simd reduction(+ : bins[2 : m])
  cilk_for (int i = 0; i < n; i++)
    bins[2 + numbers[i] % m] += i & 3;
}
static void counts_serial(float *c, int n, int m) {
  for (int i = 0; i < n; i++)
    ((int *)c)[2 + numbers[i] % m] += i & 3;
}
// Where tiles overlap, a pair must still count once.
#define COUNT_PAIR                                                             \
  {                                                                            \
    int sum = 0;                                                               \
    for (int k = 0; k < 40; k++)                                               \
      sum += a[i + numbers[k]] * b[j + numbers[k]];                            \
    bins[sum & 7]++;                                                           \
  }
static void pairs(float *c, int n, int m) {
  int *bins = (int *)c;
#pragma offload target(gfx) in(a, b, numbers : length(2000))
#pragma simd reduction(+ : bins[0 : 8])
  cilk_for ROWS
    cilk_for (int j = 0; j < m; j++) COUNT_PAIR
}
static void pairs_serial(float *c, int n, int m) {
  int *bins = (int *)c;
  for ROWS COLUMNS COUNT_PAIR
}
static void table(float *c, int n, int m) {
#pragma offload target(gfx) in(numbers : length(n)) inout(c : length(m))
  cilk_for (int i = 0; i < n; i++)
    __atomic_fetch_max((int *)c + (int)(numbers[i] * (m / 1000.f)), i, __ATOMIC_RELAXED);
}
static void table_serial(float *c, int n, int m) {
  for (int i = 0; i < n; i++) {
    int *bin = (int *)c + (int)(numbers[i] * (m / 1000.f));
    *bin = i > *bin ? i : *bin;
  }
}

typedef void Loop(float *, int, int);
static void check(const char *name, Loop *loop, Loop *serial, int n, int m) {
  for (int i = 0; i < WORDS; i++)
    got[i] = want[i] = i % 3;
  loop(got, n, m);
  serial(want, n, m);
  for (int i = 0; i < WORDS; i++)
    if (memcmp(&got[i], &want[i], sizeof *got)) {
      printf("%s is wrong at %d: %g, not %g\n", name, i, got[i], want[i]);
      break;
    }
  loops++;
}
#define CHECK(name, n, m) check(#name, name, name##_serial, n, m)

int main(void) {
  float **arrays[] = {&a, &b, &got, &want};
  for (int k = 0; k < 4; k++)
    *arrays[k] = malloc(WORDS * sizeof(float));
  numbers = malloc(WORDS * sizeof(int));
  for (int i = 0; i < WORDS; i++)
    a[i] = rand() % 7, b[i] = rand() % 5, numbers[i] = rand() % 1000;

  CHECK(product, 1604, 1540);
  CHECK(product_in_place, 1601, 1499);
  CHECK(product_of_doubles, 701, 900);
  CHECK(records, 700001, 0);
  CHECK(transpose, 1204, 1100);
  CHECK(transpose_in_place, 1001, 1203);
  CHECK(stencil, 2100, 2204);
  CHECK(guarded_stencil, 2100, 2203);
  CHECK(bytes, 2101, 2300);
  CHECK(prefix_sums, 1000, 1001);
  CHECK(reads_ahead, 1000, 1001);
  CHECK(first_column, 1000, 1001);
  CHECK(row_in_order, 1001, 1004);
  CHECK(row_sums, 9001, 404);
  CHECK(few_long_rows, 7, 300001);
  CHECK(normalise, 9001, 333);
  CHECK(ragged_rows, 50001, 50);
  CHECK(overwritten_rows, 9001, 333);
  CHECK(shifted, 4500001, 0);
  CHECK(structures, 1300001, 0);
  CHECK(backwards, 4500001, 0);
  CHECK(filter, 1200001, 45);
  CHECK(escape, 1200001, 60);
  CHECK(total, 2001, 2204);
  CHECK(histogram, 4500001, 0);
  CHECK(counts, 4500001, 100);
  CHECK(pairs, 301, 403);
  CHECK(table, 4500001, 300);
  printf("%d loops\n", loops);
}
