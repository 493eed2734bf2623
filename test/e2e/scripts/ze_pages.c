// What a pin does about the pages and cache lines at the ends of an array, and
// about an address whose pages the program replaces.
// E2E: ze-memmap
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: env TEST_ZE_ROLE=arrow-lake %t 2>&1 | FileCheck %s --check-prefix=PINS
// RUN: env TEST_ZE_ROLE=import %t 2>&1 | FileCheck %s --check-prefix=PINS
// PINS-COUNT-3: up=0 down=0
// An output that shares a line is copied, and its input is not.
// PINS: up=0 down=12288
// PINS: up=0 down=12284
//
// A driver that keeps freed mappings is given none of the program's pages.
// RUN: env TEST_ZE_ROLE=lunar-lake %t 2>&1 | FileCheck %s --check-prefix=COPIES
// COPIES-COUNT-3: up=12288 down=12288
// RUN: env TEST_ZE_ROLE=lunar-lake %gfx-info | FileCheck %s --check-prefix=WHY
// WHY: rejected external memmap: the driver keeps pages mapped
// WHY-NEXT: rejected imported pointer: drivers from 23.30 on
//
// If that shows only later, the device is given up.
// RUN: env TEST_ZE_ROLE=memmap,reuse-cache-later GFX_CPU_BACKUP=1 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LATE
// LATE: device=level_zero
// LATE: fallback to the host: {{.*}} keeps pages mapped
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <sys/mman.h>

enum { PAGE = 1024, N = 3 * PAGE };

__attribute__((noinline)) static void add(int *to, int *from, int n, int k) {
  for (int i = 0; i < n; i++)
    from[i] = i * k;
#pragma offload target(gfx) pin(to, from : length(n))
  cilk_for (int i = 0; i < n; i++)
    to[i] = from[i] + k;
  for (int i = 0; i < n; i++)
    REQUIRE(to[i] == i * k + k);
}

static int *map(int *where) {
  return mmap(where, 10 * PAGE * sizeof(int), PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | (where ? MAP_FIXED : 0), -1, 0);
}

int main(void) {
  int *in = map(NULL), *out = in + 5 * PAGE;
  for (int round = 1; round <= 3; round++) {
    add(out + 16, in + 1, N, round);
    REQUIRE(map(in) == in);
  }
  add(out + 1, in + 1, N, 4);
  add(out + 16, in + 1, N - 1, 5);
}
