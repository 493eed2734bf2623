// Inner loops that must keep their order, or that share an array of their row,
// may still have their trips spread over threads. The bits are the serial ones.
#include "check.h"

enum { ROWS = 70, MOST = 300 };
static float a[ROWS * MOST], x[MOST], out[ROWS * MOST], y[ROWS];
static double wide[ROWS];
static unsigned hashes[ROWS];
static int starts[ROWS + 1];

static void sums(int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < ROWS; i++) {
    float sum = i;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
  SHOW(y);
}

static void ragged(void) {
#pragma offload target(gfx) in(a)
  cilk_for (int i = 0; i < ROWS; i++) {
    double sum = 1;
    for (int at = starts[i]; at < starts[i + 1]; at++)
      sum = 0.5 * sum + a[at];
    wide[i] = sum;
  }
  SHOW(wide);
}

// Two values that feed each other, one under a condition, and an index.
static void tangled(int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < ROWS; i++) {
    unsigned low = 1, high = i;
    int last = -1;
    for (int j = 0; j < n; j++) {
      const int value = (int)a[i * n + j];
      low = low * 31 + (high >> 3) + j;
      if (value > 2) {
        high ^= low + (unsigned)(1000 / value);
        out[i * n + j] = value;
        last = j;
      }
    }
    hashes[i] = low + high + last;
  }
  SHOW(hashes);
  SHOW_N(out, ROWS * n);
}

static void passes(int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < ROWS; i++) {
    float top = -100, sum = 0;
    for (int j = 0; j < n; j++)
      top = a[i * n + j] > top ? a[i * n + j] : top;
    for (int j = 0; j < n; j++) {
      out[i * n + j] = 1 + top - a[i * n + j];
      sum += out[i * n + j];
    }
    for (int j = 0; j < n; j++)
      out[i * n + j] /= sum;
  }
  SHOW_N(out, ROWS * n);
}

static void row_array(int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < ROWS; i++) {
    float row[MOST + 1];
    row[n] = i;
    cilk_for (int j = 0; j < n; j++)
      row[j] = a[i * n + j];
    row[0] += row[n - 1];
    cilk_for (int j = 0; j < n; j++) {
      float own[3] = {row[n - j], row[j], 0};
      own[(i + j) % 3] = 1;
      out[i * n + j] = own[j % 3] - own[i % 3];
    }
  }
  SHOW_N(out, ROWS * n);
}

// E2E: rounds
int main(void) {
  memcpy(a, new_floats(COUNT(a)), sizeof a);
  memcpy(x, new_floats(COUNT(x)), sizeof x);
  for (int i = 0; i < ROWS; i++)
    starts[i + 1] = starts[i] + draw(70);
  const int lengths[] = {256, 203, 3};
  for (int which = 0; which < COUNT(lengths); which++) {
    sums(lengths[which]);
    tangled(lengths[which]);
    passes(lengths[which]);
    row_array(lengths[which]);
  }
  ragged();
}
