// An exception leaves a host loop, destroying what its iterations built.
// E2E: host
#include "check.h"

static int alive;

struct Tracked {
  Tracked() { __atomic_fetch_add(&alive, 1, __ATOMIC_RELAXED); }
  ~Tracked() { __atomic_fetch_sub(&alive, 1, __ATOMIC_RELAXED); }
};

struct Rejected {
  int index;
};

static void inspect(int n, int bad) {
  Tracked outside;
  cilk_for (int i = 0; i < n; i++) {
    Tracked inside;
    if (i == bad)
      throw Rejected{i};
  }
}

int main() {
  static const int bad_ones[] = {0, 54321, 99999, -1};
  for (int bad : bad_ones) {
    try {
      inspect(100000, bad);
      printf("nothing is rejected\n");
    } catch (const Rejected &error) {
      printf("%d is rejected\n", error.index);
    }
    SHOW(alive);
  }

  int caught[100] = {};
  cilk_for (int i = 0; i < 100; i++) {
    try {
      inspect(10, i % 20);
    } catch (const Rejected &error) {
      caught[i] = error.index + 1;
    }
  }
  SHOW(caught);
}
