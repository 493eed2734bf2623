// Sums and extremes of indices, which a count or an index of 32 bits would spoil.
#include "../require.h"
#include <cilk/cilk.h>
#include <stdint.h>

static void line(uint64_t n) {
  uint64_t count = 0, sum = 0, last = 0;
#pragma offload target(gfx)
  cilk_for (uint64_t i = 0; i < n; i++) {
    count++;
    sum += i;
    if (i == n - 1)
      last += i;
  }
  REQUIRE(count == n && last == n - 1);
  REQUIRE(sum == (uint64_t)((unsigned __int128)n * (n - 1) / 2));
}

static void plane(uint64_t rows, uint64_t columns) {
  uint64_t count = 0, sum = 0, n = rows * columns;
#pragma offload target(gfx)
  cilk_for (uint64_t y = 0; y < rows; y++)
    cilk_for (uint64_t x = 0; x < columns; x++) {
      count++;
      sum += y * columns + x;
    }
  REQUIRE(count == n);
  REQUIRE(sum == (uint64_t)((unsigned __int128)n * (n - 1) / 2));
}

int main(void) {
  const uint64_t beyond = (UINT64_C(1) << 32) + 12345;
  // The small launches leave code that assumes 32 bits.
  line(100000);
  line(beyond);
  plane(300, 301);
  plane(65537, 65539);
  plane(1, beyond);
}
