// Functions that a kernel calls, with and without a mark.
// E2E: rounds
#include "check.h"

struct Point {
  float x, y, z;
};

static int factor = 3;

__declspec(target(gfx)) int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static int defined_later(int value);

__attribute__((noinline)) static void order(int *low, int *high) {
  if (*low > *high) {
    int larger = *low;
    *low = *high;
    *high = larger;
  }
}

static struct Point cross(struct Point a, struct Point b) {
  return (struct Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                        a.x * b.y - a.y * b.x};
}

int main(void) {
  int n = 150, *a = new_ints(n);
#pragma offload target(gfx) inout(a : length(n))
  cilk_for (int i = 0; i < n; i++) {
    int other = defined_later(i);
    order(&other, &a[i]);
    a[i] += clamp(other, -20, 20);
  }
  SHOW_N(a, n);

  struct Point *points = (struct Point *)new_floats(3 * n), axis = {1, -2, 3};
#pragma offload target(gfx) inout(points : length(n))
  cilk_for (int i = 0; i < n; i++)
    points[i] = cross(points[i], axis);
  SHOW_N(points, n);
}

static int defined_later(int value) {
  switch (value % 5) {
  case 0:
    return clamp(value * factor, 0, 90);
  case 3:
    return -value;
  default:
    return factor;
  }
}
