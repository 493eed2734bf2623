// Loops that the CPU runs in the lanes of vectors give the serial bits. Every
// array lies between inaccessible pages, so an idle lane that loads, stores or
// divides ends the program.
// E2E: cpu
//
// RUN: %gfxcc -O2 -Werror -ffp-contract=off -I%S/../Inputs %s -lm -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=wrong --implicit-check-not=code=static
// CHECK: 14 loops
#include "fenced.h"
#include <limits.h>
#include <math.h>

static int *a, *b, *got, *want, loops;

#define PARAMETERS int *c, const int *a, const int *b, int n
#define LOOP(name, ...)                                                        \
  static void name##_serial(PARAMETERS) {                                      \
    for (int i = N - n; i < N; i++) __VA_ARGS__                                \
  }                                                                            \
  static void name(PARAMETERS) {                                               \
    cilk_for (int i = N - n; i < N; i++) __VA_ARGS__                           \
  }
#define RESULT ((float *)c)[i]

LOOP(edges, {
  int sum = 0;
  if (i >= 9)
    sum += a[i - 9];
  if (i + 5 < N)
    c[i] = sum + a[i + 5];
})
LOOP(divisions, {
  int top = a[i] < -50 ? INT_MIN : a[i], bottom = b[i] % 3;
  if (bottom != 0 && (top != INT_MIN || bottom != -1))
    c[i] = top / bottom ^ (unsigned)top % (unsigned)bottom;
})
LOOP(never, {
  if (a[i] > 100)
    c[i] = b[N] / (a[0] >> 8 & a[1] >> 8 & 2);
  else
    c[i] = a[i];
})
LOOP(scattered, {
  unsigned sum = 1, at = a[i] * 11;
  for (int k = 0; k < 40; k++)
    sum = sum * 31 + b[N - 1 - i] + k;
  if (at < N)
    sum += b[at];
  if (i & 2)
    c[i ^ 1] = sum;
})
LOOP(search, {
  int k = 0, last = -1;
  while (k < 40 && i + k < N && (last = a[i + k]) < 70)
    k++;
  c[i] = k * 1000 + last;
})
// What all lanes agree on inside a loop differs once they have left it.
LOOP(left_early, {
  int k, common = 0;
  for (k = 0; k < 50; k++) {
    common = common * 3 % 1009 + b[k];
    if (a[i] == b[k])
      goto found;
    if (a[i] > b[k] + 150)
      break;
  }
  common = -common;
found:
  c[i] = common * 64 + k;
})
LOOP(nested, {
  unsigned x = a[i], y = b[i], trips = y & 7, k, m, old;
  for (k = 0; k < trips; k++) {
    if (x & 4) {
      x++;
      continue;
    }
    for (m = x & 3; m < 5; m++) {
      old = x, x = y, y += old + m;
      if (y % 11 == 0)
        goto done;
    }
  }
  x ^= y;
done:
  c[i] = x;
})
LOOP(local_array, {
  int seen[4] = {0};
  for (int k = 0; k < (a[i] & 15); k++)
    seen[b[k] & 3] += i;
  c[i] = seen[b[i] & 3];
})
LOOP(bytes, {
  unsigned char x = ((const unsigned char *)a)[3 * N + i];
  if (x < 200)
    ((char *)c)[3 * N + i] = x + __builtin_popcount(i) + abs((signed char)x);
})
LOOP(exact_floats, {
  float x = a[i] / 71.f, z = 0;
  for (int k = 0; k < 30 && z < 4; k++)
    z = z * z + x / 3;
  RESULT = sqrtf(fabsf(z)) + (float)((double)x * b[i] / 7) + floorf(x);
})
LOOP(lane_by_lane, {
  if (b[i] != 0)
    RESULT = fmodf(a[i], b[i]) + ldexpf(a[i], b[i] / 9) + lroundf(a[i] / 8.f);
})
LOOP(library, {
  float x = a[i] / 13.f;
  RESULT = x > 0 ? powf(x, b[i] / 50.f) : x < -4 ? expf(x) : atan2(x, b[i]);
})
// A bin that nothing goes to need not exist.
LOOP(table, if (a[i] > 0)
  __atomic_fetch_add(c + N - 4 + (unsigned)a[i] % 4, b[i], __ATOMIC_RELAXED);)

// Rows in lock step, with some rows and columns left over.
enum { HEIGHT = 37, WIDTH = 27, DEPTH = 25 };
#define PRODUCT(keyword)                                                       \
  keyword (int i = 0; i < HEIGHT; i++)                                         \
    keyword (int j = 0; j < WIDTH; j++) {                                      \
      float sum = 0;                                                           \
      for (int k = 0; k < 7 * n; k++)                                          \
        sum += a[N - 1 - i * DEPTH - k % DEPTH] / 3.f *                        \
               b[N - WIDTH - k % DEPTH * WIDTH + j];                           \
      c[N - HEIGHT * WIDTH + i * WIDTH + j] = sum;                             \
    }
static void product(PARAMETERS) { PRODUCT(cilk_for) }
static void product_serial(PARAMETERS) { PRODUCT(for) }

typedef void Loop(PARAMETERS);
/// Results are compared as integers: for floats, in units of the last place.
static void check(const char *name, Loop *loop, Loop *serial, int slack) {
  const int counts[] = {N, N - 3, 5};
  for (int k = 0; k < COUNT(counts); k++) {
    for (int i = 0; i < N; i++)
      got[i] = want[i] = i;
    loop(got, a, b, counts[k]);
    serial(want, a, b, counts[k]);
    for (int i = 0; i < N; i++)
      if (labs((long)got[i] - want[i]) > slack) {
        printf("%s is wrong at %d: %x, not %x\n", name, i, got[i], want[i]);
        break;
      }
  }
  loops++;
}
#define CHECK(name, slack) check(#name, name, name##_serial, slack)

int main(void) {
  a = fenced(), b = fenced(), got = fenced(), want = fenced();
  CHECK(edges, 0);
  CHECK(divisions, 0);
  CHECK(never, 0);
  CHECK(scattered, 0);
  CHECK(search, 0);
  CHECK(left_early, 0);
  CHECK(nested, 0);
  CHECK(local_array, 0);
  CHECK(bytes, 0);
  CHECK(exact_floats, 0);
  CHECK(lane_by_lane, 0);
  CHECK(library, 5);
  CHECK(table, 0);
  CHECK(product, 0);
  printf("%d loops\n", loops);
}
