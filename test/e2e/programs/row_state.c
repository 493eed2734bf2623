// What an outer iteration shares with its inner parallel loop.
#include "check.h"

enum { Rows = 6, N = 3000 };
struct Row {
  long sum;
  int most, low, high, last;
};

static void members(int (*a)[N], struct Row *rows, const int *order) {
#pragma offload target(gfx)
  cilk_for (int r = 0; r < Rows; r++) {
#pragma simd reduction(+ : rows[r].sum)
    cilk_for (int j = 0; j < N; j++)
      rows[r].sum += a[r][j];
  }
#pragma offload target(gfx) inout(rows : length(Rows))
  cilk_for (int r = 0; r < Rows; r++)
    cilk_for (int j = 0; j < N; j++) {
      if (a[r][j] + j > rows[order[r]].most)
        rows[order[r]].most = a[r][j] + j;
      ++*(a[r][j] < 0 ? &rows[order[r]].low : &rows[order[r]].high);
    }
#pragma offload target(gfx)
  cilk_for (int r = 0; r < Rows; r++)
    cilk_for (int j = 0; j < N; j++)
      rows[r].last = a[r][j];
  SHOW_N(rows, Rows);
}

static void sections(int (*a)[N], int *bins) {
#pragma offload target(gfx)
  cilk_for (int r = 0; r < Rows; r++) {
    int *own = bins + 4 * r;
#pragma simd reduction(+ : own[0 : 4])
    cilk_for (int j = 0; j < N; j++)
      own[a[r][j] & 3]++;
  }
#pragma offload target(gfx)
  cilk_for (int r = 0; r < Rows; r++) {
    bins[4 * r] = -bins[4 * r];
#pragma simd reduction(+ : bins[4 * r : 4])
    cilk_for (int j = 0; j < N; j++)
      bins[4 * r + j % 4] += a[r][j];
  }
  SHOW_N(bins, 4 * Rows);
}

// Every row fills as many places as it has positive values, in any order.
static void locals(int (*a)[N], char (*filled)[N]) {
#pragma offload target(gfx) inout(filled : length(Rows * N))
  cilk_for (int r = 0; r < Rows; r++) {
    int cursor = 0;
    cilk_for (int j = 0; j < N; j++)
      if (a[r][j] > 0)
        filled[r][__atomic_fetch_add(&cursor, 1, __ATOMIC_RELAXED)] += 1;
  }
#pragma offload target(gfx) inout(filled : length(Rows * N))
  cilk_for (int r = 0; r < Rows; r++) {
    int cursor = 0;
    cilk_for (int j = 0; j < N; j++)
      if (a[r][j] < 0)
        filled[r][cursor++] += 2;
  }
  SHOW_N(filled, Rows);
}

// The loop of one trip folds away. The other has a dependence, and no metadata.
static void scans(int *c, int rows, int n) {
#pragma offload target(gfx) inout(c : length(rows * n + rows))
  cilk_for (int r = 0; r < rows; r++) {
    c[rows * n + r]++;
    cilk_for (int once = 0; once < 1; once++) {
      int j = 1, *row = c + (once * rows + r) * n;
    again:
      row[j] += row[j - 1];
      if (++j < n)
        goto again;
    }
  }
  SHOW_N(c + rows * n - 16, 32);
}

// The one outer iteration reads what its inner loop has written.
static void after_inner_loop(const int *a, int *out, int rows) {
  int scratch[64] = {0};
#pragma offload target(gfx)
  cilk_for (int r = 0; r < rows; r++) {
    cilk_for (int j = 0; j < 64; j++)
      if (r == 0)
        scratch[j] = a[j] + 1000;
    if (r == 0)
      out[r] = scratch[5];
  }
  SHOW_N(out, 1);
}

int main(void) {
  static struct Row rows[Rows];
  int(*a)[N] = (void *)new_ints(Rows * N), order[Rows] = {3, 1, 5, 0, 2, 4};
  members(a, rows, order);
  sections(a, new_ints(4 * Rows));
  locals(a, calloc(Rows, N));
  after_inner_loop(a[0], new_ints(1), 1);
  scans(new_ints(800 * 601), 800, 600);
}
