// Inner loops that reduce into a row's local array, where trips meet at the
// same elements.
// E2E: -qopenmp-offload=gfx
#include "check.h"

enum { ROWS = 64, N = 256 };
static int a[ROWS * N], out[ROWS * 2 * N];

#define EACH _Pragma("omp parallel for") for (int j = 0; j < 2 * N; j++)
#define CLEAR(h) EACH h[j] = 0
#define KEEP(h, i) EACH out[i * 2 * N + j] = h[j]

static void scattered(void) {
#pragma omp target teams distribute map(to : a) map(from : out)
  for (int i = 0; i < ROWS; i++) {
    int h[2 * N];
    CLEAR(h);
#pragma omp parallel for reduction(+ : h)
    for (long j = 0; j < N; j++)
      h[j + a[i * N + j]] += 1;
    KEEP(h, i);
  }
  SHOW(out);
}

static void neighbours(void) {
#pragma omp target teams distribute map(to : a) map(from : out)
  for (int i = 0; i < ROWS; i++) {
    int h[2 * N];
    CLEAR(h);
#pragma omp parallel for reduction(+ : h)
    for (long j = 0; j < N; j++)
      h[j] += a[i * N + j], h[j + 1] += 3;
    KEEP(h, i);
  }
  SHOW(out);
}

int main(void) {
  for (int i = 0; i < ROWS * N; i++)
    a[i] = N - i % N;
  scattered();
  neighbours();
}
