// A loop that one thread runs keeps its order, on the device.
// E2E: -qopenmp-offload=gfx
#include "check.h"

enum { N = 600, ROWS = 5, MANY = 64, ONE = 1 };
static int previous[N];
static unsigned chain[N], grid[ROWS][N];

// Only a run shows that each iteration needs the one before.
#define CHAIN(row)                                                             \
  for (int i = 1; i < N; i++)                                                  \
  (row)[i] += 3 * (row)[previous[i]] + 1

static void combined(void) {
#pragma omp target teams distribute parallel for num_teams(1) num_threads(1)
  CHAIN(chain);
#pragma omp target teams distribute parallel for simd num_teams(1 : 1)         \
    thread_limit(1u)
  CHAIN(chain);
#pragma omp target parallel for num_threads((1))
  CHAIN(chain);
#pragma omp target teams distribute num_teams(1)
  CHAIN(chain);
#pragma omp target
#pragma omp for
  CHAIN(chain);
#pragma omp target teams thread_limit(1)
#pragma omp parallel for
  CHAIN(chain);
  SHOW(chain);

#pragma omp target parallel for collapse(2) num_threads(1)
  for (int y = 1; y < ROWS; y++)
    for (int x = 1; x < N; x++)
      grid[y][x] = grid[y - 1][x] + 2 * grid[y][x - 1] + 1;
  SHOW(grid);
}

static void inner(int threads) {
#pragma omp target teams distribute
  for (int y = 0; y < ROWS; y++) {
#pragma omp parallel for num_threads(ONE)
    CHAIN(grid[y]);
  }
#pragma omp target teams distribute thread_limit(1)
  for (int y = 0; y < ROWS; y++) {
#pragma omp parallel for num_threads(MANY)
    CHAIN(grid[y]);
  }
#pragma omp target teams distribute
  for (int y = 0; y < ROWS; y++) {
#pragma omp parallel num_threads(threads)
#pragma omp for
    CHAIN(grid[y]);
#pragma omp parallel if (threads > 1)
#pragma omp for
    CHAIN(grid[y]);
#pragma omp for
    CHAIN(grid[y]);
  }
  // The teams are in order, and each one's threads are not.
#pragma omp target teams distribute num_teams(1)
  for (int y = 1; y < ROWS; y++) {
#pragma omp parallel for num_threads(MANY)
    for (int x = 0; x < N; x++)
      grid[y][x] += grid[y - 1][N - 1 - x];
  }
  SHOW(grid);
}

static void variables(float *values, int *bins, int count) {
  unsigned running = 7;
  float sum = 0;
#pragma omp target parallel for num_threads(1) firstprivate(running)           \
    reduction(+ : sum, bins[0 : count])
  for (int i = 0; i < N; i++) {
    chain[i] = running += i;
    sum += (int)values[i];
    bins[previous[i] % count]++;
  }
  SHOW(chain);
  SHOW(sum);
  SHOW_N(bins, count);

  // Each team has its own copy.
  unsigned scratch[2] = {1, 2};
#pragma omp target teams firstprivate(scratch)
#pragma omp distribute
  for (int i = 0; i < N; i++) {
    scratch[i & 1] = i;
    chain[i] = scratch[previous[i] & 1 ? i & 1 : (i + 2) & 1];
  }
  SHOW(chain);
}

// With one thread, a private keeps its value, however it is changed.
static void carried(int threads) {
  unsigned state[2] = {1, 2}, plain = 3;
#pragma omp target teams distribute
  for (int y = 0; y < 1; y++) {
#pragma omp parallel for num_threads(threads) firstprivate(state)
    for (int i = 0; i < N; i++) {
      unsigned *alias = state;
      chain[i] = alias[i & 1] += i;
    }
  }
  SHOW(chain);
#pragma omp target teams distribute
  for (int y = 0; y < 1; y++) {
#pragma omp parallel for num_threads(threads) firstprivate(plain)
    for (int i = 0; i < N; i++) {
      if (i % 3 == 0)
        for (plain = i; plain % 4;)
          plain++;
      chain[i] = plain;
    }
  }
  SHOW(chain);
}

static void lanes(int *a, int *b) {
#pragma omp target simd map(a[ : N + 1])
  for (int i = 0; i < N; i++)
    a[i] = a[i + 1] + 1;
#pragma omp target simd safelen(4) map(a[ : N])
  for (int i = 4; i < N; i++)
    a[i] = a[i - 4] + 1;
#pragma omp target teams distribute parallel for simd safelen(8) map(a[ : N])
  for (int i = 8; i < N; i++)
    a[i] += a[previous[i - 7]] & 15;
  SHOW_N(a, N);

  int j = 3, k = 1;
#pragma omp target simd linear(j : 2) map(b[ : 4 * N])
  for (int i = 0; i < N; i++) {
    b[j] += i;
    j += 2;
  }
#pragma omp target teams distribute parallel for simd linear(k : 3)            \
    map(b[ : 4 * N]) schedule(static, 7)
  for (int i = 0; i < N; i++) {
    b[k] += i;
    k += 3;
  }
  SHOW_N(b, 4 * N);
  printf("%d %d\n", j, k);

#pragma omp target teams distribute
  for (int y = 0; y < ROWS; y++) {
    int at = 0;
#pragma omp simd safelen(2) linear(at)
    for (int x = 2; x < N; x++)
      grid[y][x] += grid[y][at++];
#pragma simd vectorlength(2) linear(at : -1)
    for (int x = 0; x < N - 2; x++)
      grid[y][x] += grid[y][x + 1] + at--;
  }
  SHOW(grid);
}

// The iterations of a chunk belong to one thread.
static void chunks(int *a, int size) {
  static unsigned char bits[N / 8];
#pragma omp target teams distribute parallel for schedule(dynamic, 16)
  for (int i = 0; i < N; i++)
    bits[i / 8] |= (a[i] & 1) << i % 8;
  SHOW(bits);
#pragma omp target teams distribute dist_schedule(static, size)
  for (int i = 0; i < N; i++)
    a[i] += i % size ? a[i - 1] : 0;
  SHOW_N(a, N);
}

int main(void) {
  for (int i = 1; i < N; i++)
    previous[i] = i - 1;
  combined();
  inner(draw(1) + 1);
  variables(new_floats(N), new_ints(9), 9);
  carried(draw(1) + 1);
  lanes(new_ints(N + 1), new_ints(4 * N));
  chunks(new_ints(N), draw(1) + 7);
}
