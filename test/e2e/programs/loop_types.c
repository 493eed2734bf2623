// Control variables of each width, at the edges of their ranges.
#include "check.h"
#include <limits.h>

static long long seen[300];

static void show_and_clear(void) {
  SHOW(seen);
  memset(seen, 0, sizeof seen);
}

static void narrow(signed char first, signed char limit) {
#pragma offload target(gfx)
  cilk_for (signed char i = first; i < limit; i++)
    seen[i + 128] += 1000 + i;
  show_and_clear();
}

static void unsigned_short(unsigned short first) {
#pragma offload target(gfx)
  cilk_for (unsigned short i = first; i > 300; i -= 250)
    seen[i / 250] += i;
  show_and_clear();
}

static void near_unsigned_max(unsigned last) {
#pragma offload target(gfx)
  cilk_for (unsigned i = last - 200; i <= last; ++i)
    seen[last - i] += i;
  show_and_clear();
}

// The distance from first to limit does not fit in the variable's type.
static void whole_int_range(int first, int limit) {
#pragma offload target(gfx)
  cilk_for (int i = first; i < limit; i += 1 << 24)
    seen[(i >> 24) + 128] += i;
  show_and_clear();
}

static void beyond_32_bits(long long first, long long step) {
#pragma offload target(gfx)
  cilk_for (long long i = first; i < first + 299 * step; i += step)
    seen[(i - first) / step] += i;
  show_and_clear();
}

int main(void) {
  narrow(SCHAR_MIN, SCHAR_MAX);
  narrow(5, -5);
  unsigned_short(USHRT_MAX);
  near_unsigned_max(UINT_MAX - 1);
  whole_int_range(INT_MIN + 3, INT_MAX - (1 << 24));
  beyond_32_bits(-(1LL << 40), (1LL << 33) + 1);
}
