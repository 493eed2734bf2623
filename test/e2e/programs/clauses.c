// Each data clause and modifier, and the ways to spell them.
#include "check.h"

#define BOTH_WAYS(pointer, count) inout(pointer : length(count))

// What the loop leaves unwritten of `odd` keeps its value.
static void directions(const int *a, int *b, int *odd, int n) {
#pragma offload target(gfx : 0) mandatory in(a : length(n) align(64)),         \
    BOTH_WAYS(b, n)out(odd : length(n), alloc_if(1), free_if(1))
  cilk_for (int i = 0; i < n; i++) {
    b[i] += a[i];
    if (a[i] & 1)
      odd[i] = i;
  }
}

static void sections(const int *a, int *b, int first, int count) {
#pragma offload target(gfx) optional in(a[first - 1 : count + 1])              \
    out(b[first : count])
  cilk_for (int i = first; i < first + count; i++)
    b[i] = a[i] - a[i - 1];
}

// A clause may be empty, on a null pointer that the loop never follows.
static void optional_input(int *b, const int *extra, int extras, int n) {
  _Pragma("offload target(gfx) pin(b : length(n)) in(extra : length(extras))")
  cilk_for (int i = 0; i < n; i++)
    b[i] += i < extras ? extra[i] : 1;
}

// The length counts the arrays' elements, not rows.
static void rows(int (*grid)[8], int n) {
  static const int weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  int offsets[8];
  FILL(offsets, 8);
#pragma offload target(gfx) pin(weights) in(offsets, n)                        \
    inout(grid : length(8 * n))
  cilk_for (int y = 0; y < n; y++)
    cilk_for (int x = 0; x < 8; x++)
      grid[y][x] = grid[y][x] * weights[x] + offsets[x];
}

int main(void) {
  int n = 200, *a = new_ints(n), *b = new_ints(n), *odd = new_ints(n);
  directions(a, b, odd, n);
  SHOW_N(a, n);
  SHOW_N(b, n);
  SHOW_N(odd, n);
  sections(a, b, 17, 101);
  SHOW_N(b, n);
  optional_input(b, NULL, 0, n);
  SHOW_N(b, n);
  rows((int(*)[8])b, n / 8 - 1);
  SHOW_N(b, n);
}
