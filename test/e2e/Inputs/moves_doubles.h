// A loop that moves doubles in every way, and never computes with one.
#include <cilk/cilk.h>

enum { N = 24 };
struct Point {
  double x, y;
};
static double from[N], reversed[N], chosen[N], looked_up[N], staged[N];
static struct Point points[N];

static void move_doubles(double filler) {
  static const double table[4] = {0.1, -0.0, 1e300, 5e-324};
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    reversed[i] = from[N - 1 - i];
    chosen[i] = i % 3 == 0 ? filler : i % 3 == 1 ? from[i] : 2.5;
    looked_up[i] = table[i % 4];
    double local[5];
    for (int k = 0; k < 5; k++)
      local[k] = from[(i + k) % N];
    staged[i] = local[i % 5];
    points[i] = (struct Point){from[i], filler};
  }
}
