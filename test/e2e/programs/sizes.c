// Sizes around the width of vectors and groups. The element after the last
// must keep its value.
// E2E: rounds
#include "check.h"

static void add(float *c, const float *a, const float *b, long n) {
#pragma offload target(gfx) pin(a, b, c : length(n))
  cilk_for (long i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

static void number(int *grid, int rows, int columns) {
#pragma offload target(gfx) inout(grid : length(rows * columns))
  cilk_for (int y = 0; y < rows; y++)
    cilk_for (int x = 0; x < columns; x++)
      grid[y * columns + x] += 1000 * y + x;
}

int main(void) {
  static const long sizes[] = {0, 1, 2, 3, 31, 33, 255, 256, 257, 1025, 70001};
  for (int k = 0; k < COUNT(sizes); k++) {
    long n = sizes[k];
    float *c = new_floats(n + 1);
    add(c, new_floats(n + 1), new_floats(n + 1), n);
    SHOW_N(c, n + 1);
  }

  static const int shapes[][2] = {{0, 5},   {5, 0},   {1, 1},  {1, 300},
                                  {300, 1}, {33, 31}, {8, 64}, {2, 1027}};
  for (int k = 0; k < COUNT(shapes); k++) {
    int area = shapes[k][0] * shapes[k][1], *grid = new_ints(area + 1);
    number(grid, shapes[k][0], shapes[k][1]);
    SHOW_N(grid, area + 1);
  }
}
