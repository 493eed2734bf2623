// Nests that are not one rectangular space.
#include "check.h"

static void triangular(int *grid, int n) {
#pragma offload target(gfx) inout(grid : length(n * n))
  cilk_for (int i = 0; i < n; i++)
    cilk_for (int j = 0; j < i; j++)
      grid[i * n + j] += grid[j * n + i];
}

static void imperfect(int *grid, int *edge, int n) {
#pragma offload target(gfx) inout(grid : length(n * n)) inout(edge : length(n))
  cilk_for (int i = 0; i < n; i++) {
    int bias = ++edge[i];
    cilk_for (int j = 0; j < n; j++)
      grid[i * n + j] += bias;
    edge[i] += grid[i * n + n - 1];
  }
}

static void ragged_sums(int *sums, const int *start, const int *values, int n) {
#pragma offload target(gfx) out(sums : length(n)) in(start : length(n + 1))    \
    in(values : length(start[n]))
  cilk_for (int i = 0; i < n; i++) {
    int sum = i;
#pragma simd reduction(+ : sum)
    for (int at = start[i]; at < start[i + 1]; at++)
      sum += values[at];
    sums[i] = sum;
  }
}

// A team shares each sum, and only one of its threads may count the result.
static void counted_sums(int *bins, const int *values, int rows, int columns,
                         int length) {
#pragma offload target(gfx) inout(bins : length(8))                            \
    in(values : length(rows * length))
  cilk_for (int i = 0; i < rows; i++)
    cilk_for (int j = 0; j < columns; j++) {
      unsigned sum = 0;
      for (int k = 0; k < length; k++)
        sum += values[i * length + k] * (j + 1);
      __atomic_fetch_add(&bins[sum % 8], 1, __ATOMIC_RELAXED);
    }
}

int main(void) {
  enum { N = 45 };
  int *grid = new_ints(N * N), *edge = new_ints(N);
  triangular(grid, N);
  SHOW_N(grid, N * N);
  imperfect(grid, edge, N);
  SHOW_N(grid, N * N);
  SHOW_N(edge, N);

  int start[N + 1] = {0};
  for (int i = 0; i < N; i++)
    start[i + 1] = start[i] + (i % 4 ? draw(90) : 0);
  ragged_sums(edge, start, new_ints(start[N]), N);
  SHOW_N(edge, N);

  counted_sums(edge, grid, 8, 3, 32);
  SHOW_N(edge, 8);
}
