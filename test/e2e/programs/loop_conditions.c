// Each comparison and step, either way round, also with no iteration.
#include "check.h"

static int hits[128];

static void show_and_clear(void) {
  SHOW(hits);
  memset(hits, 0, sizeof hits);
}

static void run(int low, int high, int step) {
#pragma offload target(gfx)
  cilk_for (int i = low; high > i; i += step)
    hits[i] += i;
  show_and_clear();

#pragma offload target(gfx)
  cilk_for (long i = high; i >= low; i -= step)
    hits[i] += i;
  show_and_clear();

#pragma offload target(gfx)
  cilk_for (int i = high; low < i; i += -step)
    hits[i] += i;
  show_and_clear();
}

static void until_equal(size_t low, size_t high) {
#pragma offload target(gfx)
  cilk_for (size_t i = low; i != high; i++)
    hits[i] += i;
  show_and_clear();

#pragma offload target(gfx)
  _Cilk_for (size_t i = high; low != i; --i)
    hits[i] += i;
  show_and_clear();
}

int main(void) {
  run(7, 120, 3);
  run(50, 40, 3);
  until_equal(3, 101);
  until_equal(9, 9);
}
