// Scalars, structures, arrays and globals need no clause.
// E2E: rounds
#include "check.h"
#include <stdbool.h>

struct Affine {
  char tag;
  double scale;
  short shift[3];
};

__declspec(target(gfx)) int table[64];
int bias = 5;
static int results[64];
static const short primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

static void scalars(bool flag, signed char tiny, unsigned short small,
                    long long wide, float single, double twice,
                    struct Affine map) {
  double values[40];
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 40; i++)
    values[i] = (flag ? tiny : small) + (wide >> i) + single * small +
                twice * map.scale + map.shift[i % 3] + map.tag;
  SHOW(values);
}

static void globals(void) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 64; i++)
    results[i] += table[63 - i] * primes[i % 8] + bias;
  SHOW(results);
}

// At most one iteration writes the result.
static void search(int wanted) {
  int haystack[100], where[1] = {-1};
  for (int i = 0; i < 100; i++)
    haystack[i] = 3 * i;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    if (haystack[i] == wanted)
      where[0] = i;
  SHOW(where);
}

int main(void) {
  struct Affine map = {'x', 0.3, {-7, 8, 900}};
  scalars(true, -100, 60000, -(1LL << 45) - 9, 0.1f, 1e-3, map);
  for (int round = 0; round < 2; round++) {
    FILL(table, 64);
    globals();
    bias = -1000;
  }
  search(123);
  search(124);
}
