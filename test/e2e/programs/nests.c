// Perfect nests of rank 2 to 4.
// E2E: rounds
#include "check.h"

static void multiply(float *c, const float *a, const float *b, int rows,
                     int columns, int depth) {
#pragma offload target(gfx) in(a : length(rows * depth))                       \
    in(b : length(depth * columns)) out(c : length(rows * columns))
  cilk_for (int i = 0; i < rows; i++)
    cilk_for (int j = 0; j < columns; j++) {
      float sum = 0;
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * columns + j];
      c[i * columns + j] = sum;
    }
}

static void smooth(float *out, const float *in, int n) {
#pragma offload target(gfx) pin(in, out : length(n * n * n))
  cilk_for (int z = 1; z < n - 1; z++) {
    cilk_for (int y = 1; y < n - 1; y++) {
      cilk_for (int x = 1; x < n - 1; x++) {
        int at = (z * n + y) * n + x;
        out[at] = in[at] - 0.25f * (in[at - 1] + in[at + n] + in[at - n * n]);
      }
    }
  }
}

static void mixed_directions(int last) {
  static int cells[5][6][7][9];
#pragma offload target(gfx)
  cilk_for (int a = 4; a >= 0; a--)
    cilk_for (unsigned b = 1; b != 6; b++)
      cilk_for (long c = 0; c < 7; c += 3)
        cilk_for (short d = 0; d <= last; d++)
          cells[a][b][c][d] += 1000 * a + 100 * b + 10 * c + d;
  SHOW(cells);
}

int main(void) {
  float *c = new_floats(37 * 53);
  multiply(c, new_floats(37 * 19), new_floats(19 * 53), 37, 53, 19);
  SHOW_N(c, 37 * 53);

  float *cube = new_floats(13 * 13 * 13);
  smooth(cube, new_floats(13 * 13 * 13), 13);
  SHOW_N(cube, 13 * 13 * 13);

  mixed_directions(7);
}
