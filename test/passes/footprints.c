// The spans that Prepare infers, in bytes, do not depend on the -O level.
// RUN: %gfxcc -O0 -c %s -o %t.o
// RUN: %clang -I%include %t.o %S/Inputs/spans.c -o %t && %t | FileCheck %s
// RUN: %gfxcc -O2 -c %s -o %t.o
// RUN: %clang -I%include %t.o %S/Inputs/spans.c -o %t && %t | FileCheck %s
#include <cilk/cilk.h>
#include <string.h>

#define LOOP(name) void name(char *a, char *b, int *x, int n, int m)
#define MIN(p, q) ((p) < (q) ? (p) : (q))
#define MAX(p, q) ((p) > (q) ? (p) : (q))

// n is 100 and m is 10.

// CHECK-LABEL: copy:
// CHECK-DAG: a reads 0..100, exact.
// CHECK-DAG: x writes 0..400, exact, overwritten.
LOOP(copy) { cilk_for (int i = 0; i < n; i++) x[i] = a[i]; }

// CHECK-LABEL: strides:
// CHECK-DAG: a reads 1..992, exact.
// CHECK-DAG: b writes 0..199, exact.
LOOP(strides) { cilk_for (long i = 0; i < n; i++) b[2 * i] = a[m * i + 1]; }

// CHECK-LABEL: backwards:
// CHECK-DAG: a reads 0..100, exact.
// CHECK-DAG: b writes 1..101, exact.
LOOP(backwards) { cilk_for (int i = n; i > 0; i -= 3) b[i] = a[n - i]; }

// CHECK-LABEL: fields:
// CHECK: b writes 0..300, exact, overwritten.
LOOP(fields) {
  cilk_for (int i = 0; i < n; i++)
    b[3 * i] = 1, b[3 * i + 2] = i, b[3 * i + 1] = 7;
}

// CHECK-LABEL: transpose:
// CHECK-DAG: a reads 0..1000, exact.
// CHECK-DAG: b writes 0..1000, exact, overwritten.
LOOP(transpose) {
  cilk_for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[j * n + i] = a[i * m + j];
}

// CHECK-LABEL: interior:
// CHECK-DAG: a reads 1..999, exact.
// CHECK-DAG: b writes 11..989, exact.
LOOP(interior) {
  cilk_for (int i = 1; i < n - 1; i++)
    cilk_for (int j = 1; j < m - 1; j++)
      b[i * m + j] = a[(i - 1) * m + j] + a[(i + 1) * m + j];
}

// CHECK-LABEL: triangle:
// CHECK-DAG: a reads 100..9999, exact.
// CHECK-DAG: b writes 1..9900, exact.
LOOP(triangle) {
  cilk_for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      b[j * n + i] = a[i * n + j];
}

// CHECK-LABEL: band:
// CHECK: b writes 0..10000, exact.
LOOP(band) {
  cilk_for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      b[i * n + j] = j;
}

// CHECK-LABEL: tiles:
// CHECK: b writes 0..100,
LOOP(tiles) {
  cilk_for (int t = 0; t < n; t += 32)
    for (int j = t; j < MIN(t + 32, n); j++)
      b[j] = j;
}

// CHECK-LABEL: guarded_tiles:
// CHECK: b writes 0..100,
LOOP(guarded_tiles) {
  cilk_for (int t = 0; t < (n + 31) / 32; t++)
    cilk_for (int j = 0; j < 32; j++)
      if (32 * t + j < n)
        b[32 * t + j] = j;
}

// CHECK-LABEL: window:
// CHECK-DAG: a reads 0..100,
LOOP(window) {
  cilk_for (int i = 0; i < n; i++) {
    char sum = 0;
    for (int j = MAX(i - m, 0); j <= MIN(i + m, n - 1); j++)
      sum += a[j];
    b[i] = sum;
  }
}

// CHECK-LABEL: quotients:
// CHECK-DAG: a reads 0..10, at most.
// CHECK-DAG: x reads 0..40, at most.
LOOP(quotients) { cilk_for (int i = 0; i < n; i++) b[i] = a[i / m] + x[(i + 3) % m]; }

// CHECK-LABEL: neighbours:
// CHECK-DAG: a reads 0..100, exact.
// CHECK-DAG: b writes 0..100, exact, overwritten.
LOOP(neighbours) {
  cilk_for (int i = 0; i < n; i++)
    b[i] = (i > 0 ? a[i - 1] : 0) + (i != n - 1 ? a[i + 1] : 0);
}

// CHECK-LABEL: clamped:
// CHECK: a reads 0..100, exact.
LOOP(clamped) {
  cilk_for (int i = 0; i < n; i++)
    b[i] = a[i] + a[i == 0 ? n - 1 : i - 1] + a[MIN(i + 2, n - 1)];
}

// CHECK-LABEL: both_sides:
// CHECK: b writes 0..100, exact, overwritten.
LOOP(both_sides) {
  cilk_for (int i = 0; i < n; i++)
    if (a[i])
      b[i] = 1, x[i]++;
    else
      b[i] = x[i] / m;
}

// CHECK-LABEL: sometimes:
// CHECK: b writes 0..100, at most.
LOOP(sometimes) {
  cilk_for (int i = 0; i < n; i++)
    if (a[i])
      b[i] = 1;
}

// CHECK-LABEL: never:
// CHECK: a, exact.
LOOP(never) { cilk_for (int i = 0; i < n; i++) b[i] = m > 10 ? a[i] : 0; }

// CHECK-LABEL: early_exit:
// CHECK: a reads 0..1000, at most.
LOOP(early_exit) {
  cilk_for (int i = 0; i < n; i++) {
    int j = 0;
    while (j < m && a[i * m + j])
      j++;
    b[i] = j;
  }
}

// CHECK-LABEL: gather:
// CHECK-DAG: a, unbounded.
// CHECK-DAG: x reads 0..400, exact.
LOOP(gather) { cilk_for (int i = 0; i < n; i++) b[i] = a[x[i]]; }

// CHECK-LABEL: checked_gather:
// CHECK: a reads 0..10, at most.
LOOP(checked_gather) {
  cilk_for (int i = 0; i < n; i++)
    b[i] = x[i] >= 0 && x[i] < m ? a[x[i]] : 0;
}

// CHECK-LABEL: table:
// CHECK: x reads 0..1024, at most.
LOOP(table) { cilk_for (int i = 0; i < n; i++) b[i] = x[(unsigned char)a[i]]; }

// CHECK-LABEL: wraps:
// CHECK: a, unbounded.
LOOP(wraps) { cilk_for (unsigned i = 0; i < n; i++) b[i] = a[i * 0x9E3779B9u]; }

// CHECK-LABEL: rows:
// CHECK-DAG: a reads 0..1000, exact.
// CHECK-DAG: b writes 0..1000, exact, overwritten.
LOOP(rows) { cilk_for (int i = 0; i < n; i++) memcpy(b + i * m, a + i * m, m); }

// CHECK-LABEL: pointers:
// CHECK: b writes 0..1000, exact, overwritten.
LOOP(pointers) {
  cilk_for (int i = 0; i < n; i++)
    for (char *p = b + i * m, *end = p + m; p != end; ++p)
      *p = i;
}

// CHECK-LABEL: either:
// CHECK-DAG: a reads 0..10,
// CHECK-DAG: b reads 0..90,
LOOP(either) {
  cilk_for (int i = 0; i < n; i++)
    x[i] = *(i < m ? a + i : b + (i - m));
}

// CHECK-LABEL: index_in_both_branches:
// CHECK: b writes 4..104, exact, overwritten.
LOOP(index_in_both_branches) {
  cilk_for (int i = 0; i < 100; i++) {
    int v = (x[(i + 1) % 100] & 3 ? 5 : a[i + 2]) / 2 ^ a[i + 2];
    b[i + 4] = v;
  }
}

// CHECK-LABEL: guards_with_constant_size:
// CHECK-DAG: x reads 0..2000, exact.
// CHECK-DAG: b writes 0..2000, exact, overwritten.
LOOP(guards_with_constant_size) {
  cilk_for (int i = 0; i < 500; i++)
    ((int *)b)[i] = (i > 0 ? x[i - 1] : 0) + (i < 499 ? x[i + 1] : 0);
}

// CHECK-LABEL: ends_with_constant_size:
// CHECK: x reads 0..2000, exact.
LOOP(ends_with_constant_size) {
  cilk_for (unsigned i = 0; i < 500; i++)
    b[i] = i == 0 || i == 499 ? 1 : x[i - 1] + x[i + 1];
}

#define EIGHT(DO, k) DO(k) DO(k + 1) DO(k + 2) DO(k + 3) DO(k + 4) DO(k + 5) DO(k + 6) DO(k + 7)
#define FORTY(DO, k) EIGHT(DO, k) EIGHT(DO, k + 8) EIGHT(DO, k + 16) EIGHT(DO, k + 24) EIGHT(DO, k + 32)

// Each condition depends on all those before it.
// CHECK-LABEL: many_conditions:
// CHECK-DAG: a reads 0..139, at most.
// CHECK-DAG: b writes 0..100, exact, overwritten.
LOOP(many_conditions) {
  cilk_for (int i = 0; i < n; i++) {
    unsigned v = x[i];
#define STEP(k) if (v >> (k) % 32 & 1) v = v * 3 + a[i + k];
    FORTY(STEP, 0)
    b[i] = v;
  }
}

// CHECK-LABEL: many_accesses:
// CHECK: b writes 0..52000, exact, overwritten.
LOOP(many_accesses) {
  cilk_for (long i = 0; i < n; i++) {
#define SET(k) b[520 * i + k] = m;
    FORTY(SET, 0) FORTY(SET, 40) FORTY(SET, 80) FORTY(SET, 120) FORTY(SET, 160)
    FORTY(SET, 200) FORTY(SET, 240) FORTY(SET, 280) FORTY(SET, 320)
    FORTY(SET, 360) FORTY(SET, 400) FORTY(SET, 440) FORTY(SET, 480)
  }
}

int main(void) {
  static char a[1], b[1];
  static int x[1];
  void (*loops[])(char *, char *, int *, int, int) = {
      copy,      strides,    backwards, fields,         transpose,
      interior,  triangle,   band,      tiles,          guarded_tiles,
      window,    quotients,  neighbours, clamped,       both_sides,
      sometimes, never,      early_exit, gather,        checked_gather,
      table,     wraps,      rows,      pointers,       either,
      index_in_both_branches, guards_with_constant_size,
      ends_with_constant_size, many_conditions, many_accesses};
  for (unsigned k = 0; k < sizeof loops / sizeof *loops; k++)
    loops[k](a, b, x, 100, 10);
}
