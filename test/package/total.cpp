// _Cilk_for and attributes, with headers that need the system's include order.
#include "loops.h"
#include <cmath>
#include <cstdlib>
#include <gfx/gfx_rt.h>
#include <vector>

__attribute__((const, target(gfx))) static long widen(int value) { return value; }

// Other attributes keep their meaning, for tools too.
struct __attribute__((aligned(64))) Line {};
static_assert(alignof(Line) == 64, "");
__attribute__((target("default"))) int version() { return 0; }
__attribute__((target("avx2"))) int version() { return 2; }

long total(const int *values, int count) {
  std::vector<int> copy(values, values + count);
  long sum = 0;
#pragma offload target(gfx)
  _Cilk_for (int i = 0; i < count; i++) {
    int value = copy[i], unchanged = value; // For clang-tidy to find.
    sum += widen(unchanged);
  }
  return sum;
}
