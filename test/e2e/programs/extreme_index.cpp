// The index of a minimum or maximum is the serial one, whatever the ties and
// NaNs.
// E2E: -fno-finite-math-only -fsigned-zeros
#include "check.h"
#include <limits.h>
#include <math.h>

constexpr int N = 5000;
static int order[N];
static double reals[N];

struct Nearest {
  float distance;
  short row;
  const float *where;
};

static void extremes(const int *a, double seed) {
  double least = seed, most = -seed;
  int first = -1;
  long last = -1, sum = 0;
  bool found = false;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    if (a[i] != 0)
      if (least > reals[i]) {
        least = reals[i];
        first = order[i];
        found = true;
      }
    if (i % 3 && reals[i] >= most) {
      last = i;
      most = reals[i];
    }
    sum += a[i];
  }
  printf("%g at %d (%d), %g at %ld, %ld\n", least, first, found, most, last,
         sum);
}

static void integers(const int *a, int seed) {
  int least = seed, first = -1, last = -1;
  unsigned most = seed;
#pragma offload target(gfx)
  cilk_for (int i = N - 1; i >= 0; i--) {
    first = a[i] < least ? i : first;
    least = a[i] < least ? a[i] : least;
    if (!(most > (unsigned)a[i]))
      most = a[i], last = i;
  }
  printf("%d at %d, %u at %d\n", least, first, most, last);
}

static void nests(const float *x, Nearest &best) {
  float largest = 0;
  int place = -1;
#pragma offload target(gfx)
  cilk_for (int row = 0; row < 50; row++)
    for (int k = 0; k < 100; k++)
      if (float distance = floorf(fabsf(x[row * 100 + k]));
          distance < best.distance) {
        best.distance = distance;
        best.row = row;
        best.where = &x[row * 100 + k];
      }
#pragma offload target(gfx)
  cilk_for (int row = 0; row < 50; row++)
    cilk_for (int k = 0; k < 100; k++)
      if (float size = floorf(x[k * 50 + row]); size > largest)
        largest = size, place = k * 50 + row;
  printf("%g in %d at %td, %g at %d\n", best.distance, best.row, best.where - x,
         largest, place);
}

int main() {
  int *a = new_ints(N);
  for (int i = 0; i < N; i++)
    order[i] = draw(N), reals[i] = draw(41) - 20;
  extremes(a, 1e20);
  extremes(a, -20);
  extremes(a, -21);
  for (int i = 0; i < N; i++)
    reals[i] = i % 7 == 0 ? NAN : draw(2) ? 0.0 : -0.0;
  extremes(a, INFINITY);
  extremes(a, NAN);
  integers(a, INT_MAX);
  integers(a, -1);
  integers(a, -100);
  float *x = new_floats(N);
  Nearest best = {100, -1, x};
  nests(x, best);
}
