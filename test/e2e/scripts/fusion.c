// Launches that follow each other are joined only where no iteration can tell.
// E2E: gpu
//
// RUN: %gfxcc -O2 -qopenmp-offload=gfx %s -o %t
// RUN: env GFX_FORCE_HEAVY=1 %t 1 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=fused
// With threads to compile, it happens once it pays, at some time or other.
// RUN: env GFX_JIT_THREADS=2 %t 400 2> %t.log | FileCheck %s --check-prefix=RIGHT
// RUN: env GFX_JIT_THREADS=2 %t 400 2> %t.log | FileCheck %s --check-prefix=RIGHT
// RIGHT: {{^}}0 wrong
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS = 37, COLUMNS = 50, N = ROWS * COLUMNS };
struct arrays {
  unsigned a[N + 1], b[N + 1], c[N + 1], d[N + 1];
};

#define LOOP _Pragma("omp target teams distribute parallel for if (device)")
#define NEST                                                                   \
  _Pragma("omp target teams distribute parallel for collapse(2) if (device)")

static void work(unsigned *a, unsigned *b, unsigned *c, unsigned *d, int n,
                 int columns, int device) {
  // A producer and its consumers.
  LOOP for (int i = 0; i < n; i++) b[i] = 3 * a[i] + 1;
  // CHECK: fusion.c:[[@LINE+1]]: fused with {{.*}}fusion.c:[[@LINE-1]]
  LOOP for (int i = 0; i < n; i++) c[i] += b[i] ^ a[i];
  // CHECK: fusion.c:[[@LINE+1]]: fused with
  LOOP for (int i = 0; i < n - 5; i++) a[i] = c[i] >> 1;
  clock();

  // Independent ones.
  LOOP for (int i = 0; i < n; i++) d[i] += a[n - 1 - i];
  // CHECK: fusion.c:[[@LINE+1]]: fused with
  LOOP for (int i = 0; i < n - 100; i++) b[i] += c[i + 1];
  clock();

  // A neighbour's result, one that a neighbour overwrites, and the same through
  // another pointer.
  LOOP for (int i = 0; i < n; i++) a[i] += d[i];
  LOOP for (int i = 0; i < n; i++) b[i] += a[i + 1];
  LOOP for (int i = 0; i < n; i++) a[i] ^= c[i];
  unsigned *next = a + 1;
  LOOP for (int i = 0; i < n; i++) d[i] += next[i];
  clock();

  // The same elements in another order.
  NEST for (int y = 0; y < ROWS; y++) for (int x = 0; x < columns; x++)
      c[y * columns + x] += d[y * columns + x];
  // CHECK: fusion.c:[[@LINE+1]]: fused with
  NEST for (int y = 0; y < ROWS; y++) for (int x = 0; x < columns; x++)
      b[y * columns + x] -= c[y * columns + x];
  NEST for (int y = 0; y < ROWS; y++) for (int x = 0; x < columns; x++)
      a[y * columns + x] += c[x * ROWS + y];
  clock();

  // Different arrays, which take turns in one buffer of the device.
  static unsigned first[N], second[N];
  for (int i = 0; i < n; i++)
    first[i] = i;
#pragma omp target teams distribute parallel for map(to : first) if (device)
  for (int i = 0; i < n; i++)
    c[i] += first[n - 1 - i];
#pragma omp target data map(alloc : second) if (device)
  LOOP for (int i = 0; i < n; i++) second[i] = 7777;
  clock();

  // A repeat is really run.
  for (int again = 0; again < 2; again++)
    LOOP for (int i = 0; i < n; i++) d[i] = a[i];
  clock();
}

int main(int argc, char **argv) {
  static struct arrays ours, theirs;
  for (int i = 0; i <= N; i++)
    ours.a[i] = theirs.a[i] = i * i;
  const int rounds = atoi(argv[argc - 1]);
#pragma omp target data map(ours)
  for (int round = 0; round < rounds; round++)
    work(ours.a, ours.b, ours.c, ours.d, N, COLUMNS, 1);
  for (int round = 0; round < rounds; round++)
    work(theirs.a, theirs.b, theirs.c, theirs.d, N, COLUMNS, 0);
  // CHECK: {{^}}0 wrong
  printf("%d wrong\n", memcmp(&ours, &theirs, sizeof ours) != 0);
}
