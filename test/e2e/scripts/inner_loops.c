// What the parts of one iteration share, and what the trips of its loops carry,
// comes out as it does serially, whatever the loops' marks.
//
// RUN: %clang -I%include -I%S/../Inputs -Wno-unknown-pragmas %s -lm -o %t.serial
// RUN: %gfxcc -O2 -ffp-contract=off -I%S/../Inputs %s -lm -o %t
// RUN: %t.serial > %t.expected
// RUN: env GFX_HOST_JIT_WORK=0 %t | diff %t.expected -
#include "rows.h"
#include <math.h>

#define SIMD PRAGMA(simd) for
#define AT (i * m + j)
#define ADD(place, x) __atomic_fetch_add(place, x, __ATOMIC_RELAXED)
#define RESULT ((float *)c)[i]

// The row's own variables and effects.
ROWS(shared_array, {
  int seen[600];
  cilk_for COLUMNS seen[j] = k[AT];
  cilk_for COLUMNS c[AT] = seen[m - 1 - j];
})
ROWS(shared_counters, {
  int even = 0, odd = 0;
  cilk_for COLUMNS ADD(k[AT] & 1 ? &odd : &even, 1);
  c[i] = even - 2 * odd;
})
ROWS(local_or_not, {
  int own = 0;
  cilk_for COLUMNS ADD(k[AT] > 0 ? &own : &c[n + i], k[AT]);
  c[i] = own;
})
ROWS(effects_once, {
  int sum = 0;
  ADD(&c[n], 1);
  c[i] += 3;
  for COLUMNS sum += k[AT];
  ADD(&c[n + 1], sum);
  c[i] *= sum;
})

// An iteration sees its own stores, however it spells their addresses.
ROWS(own_field, {
  c[2L * i] = k[i];
  c[2L * i + 1] = c[2L * i + (k[i] & 1)] + 1;
})
__attribute__((noinline)) static void pairs(int *to, const int *from, int n) {
#pragma offload target(gfx)
  cilk_for (long i = 0; i < n; i++) {
    to[2 * i] = from[2 * i] * 3;
    to[2 * i + 1] = from[2 * i + 1] + from[2 * i];
  }
}
static void in_place(int *c, const float *a, const int *k, int n, int m) {
  pairs(c, c, n);
}

// Dependences that a vector loop allows.
ROWS(reads_ahead, SIMD (int j = 0; j < m - 1; j++) c[AT] = c[AT + 1] + 1;)
ROWS(reads_behind, SIMD (int j = 1; j < m; j++) {
  c[AT] = k[AT];
  c[n * m + AT] = c[AT - 1];
})
ROWS(far_apart, SIMD (int j = 16; j < m; j++) c[AT] += c[AT - 16];)
ROWS(carries, {
  int at = 0, before = 0, sum = 0;
  SIMD COLUMNS {
    sum += k[AT];
    if (k[AT] > 0)
      c[i * m + at++] = before + sum;
    before = k[AT];
  }
})

// A loop that folds away leaves its mark to no other, and a goto can repeat one.
ROWS(single_trip, if (k[i] > -50) {
  c[i * m]++;
  cilk_for (int once = 0; once < m - 599; once++) {
    int j = 1;
  again:
    c[AT + once * n * m] += c[AT + once * n * m - 1];
    if (++j < m)
      goto again;
  }
})
ROWS(entered_midway, {
  int pass = 0;
  if (k[i] > 0)
    goto midway;
  do {
    pass++;
  midway:
    for COLUMNS c[i * (m + 8) + pass + j] = pass;
  } while (++pass < 5);
})

// Extremes of rows that hold NaNs, and zeros of both signs. A device may change
// the sign of a NaN.
#define EXTREME(name, seed, update)                                            \
  ROWS(name, {                                                                 \
    float best = seed;                                                         \
    SIMD COLUMNS {                                                             \
      float x = a[AT];                                                         \
      best = update;                                                           \
    }                                                                          \
    RESULT = isnan(best) ? NAN : best;                                         \
  })
EXTREME(greater, a[i * m], x > best ? x : best)
EXTREME(not_less, a[i * m], best <= -x ? best : -x)
EXTREME(least, 1, best > -x ? -x : best)
EXTREME(not_at_most, -1, !(x <= best) ? x : best)
EXTREME(keeps_greater, -1, best > x ? best : x)
EXTREME(at_least, -1, x >= best ? x : best)
EXTREME(library, a[i * m], fmaxf(best, x - 1))

// Sums that are not sums.
ROWS(narrow_sums, {
  _Bool any = 0;
  signed char wraps = 0;
  int rounded = 0;
  SIMD COLUMNS {
    any += k[AT] % 2;
    wraps += k[AT];
    rounded += k[AT] / 4.f;
  }
  c[3 * i] = any, c[3 * i + 1] = wraps, c[3 * i + 2] = rounded;
})

int main(void) {
  enum { N = 800, M = 600 };
  RUN(shared_array, N, M);
  RUN(shared_counters, N, M);
  RUN(local_or_not, N, M);
  RUN(effects_once, N, M);
  RUN(own_field, N * M, 0);
  RUN(in_place, N * M, 0);
  RUN(reads_ahead, N, M);
  RUN(reads_behind, N, M);
  RUN(far_apart, N, M);
  RUN(carries, N, M);
  RUN(single_trip, N, M);
  RUN(entered_midway, N, M);
  RUN(narrow_sums, N, M);

  for (int at = 0; at < WORDS; at++)
    a[at] = a[at] > 90 ? NAN : a[at] > 80 ? -0.f : -fabsf(a[at]);
  for (int at = 0; at < WORDS; at += 3)
    a[at] = a[at] == 0 ? 0 : a[at];
  RUN(greater, N, M);
  RUN(not_less, N, M);
  RUN(least, N, M);
  RUN(not_at_most, N, M);
  RUN(keeps_greater, N, M);
  RUN(at_least, N, M);
  RUN(library, N, M);
}
