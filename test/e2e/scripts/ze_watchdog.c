// No launch, and no run of launches, outlasts a watchdog, and a reset is called
// one. On the test driver's clock, each loop here takes over 20 s in all.
// E2E: ze-memmap
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: export TEST_ZE_ITERATION_TIME=1000000
// RUN: export GFX_LAUNCH_WORK=4294967296
// RUN: env TEST_ZE_ROLE=arc-a %t long 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: env TEST_ZE_ROLE=arrow-lake %t long 2>&1 | FileCheck %s --check-prefix=LONG
// LONG: device=level_zero{{.*}} pieces={{[0-9]+}} {{.*}} --piece --count=0:
// RUN: env TEST_ZE_ROLE=arc-a %t many 2>&1 | FileCheck %s --check-prefix=MANY
// MANY-COUNT-100: device=level_zero
//
// The device's own budget splits it too.
// RUN: env GFX_LAUNCH_WORK= TEST_ZE_ITERATION_TIME=25000 TEST_ZE_ROLE=arc-a %t huge 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LONG
//
// RUN: export GFX_CPU_BACKUP=1
// RUN: export GFX_LAUNCH_WORK=18446744073709551615
// RUN: env TEST_ZE_ROLE=arc-a %t long 2>&1 | FileCheck %s --check-prefix=RESET
// RESET: fallback to the host: {{.*}} the GPU was reset
// RUN: env TEST_ZE_ROLE=discrete,timeout-silent GFX_GPU_TIMEOUT=30 %t long 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SILENT
// SILENT: fallback to the host: the GPU has not answered for 30 s
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <string.h>

enum { MOST = 1 << 20, ROUNDS = 1 << 20 };
static _Alignas(64) unsigned values[MOST];

/* Seems to take ROUNDS steps, but ends after a few. */
static inline unsigned step(unsigned x) {
  for (int round = 0; round < ROUNDS; round++) {
    x = x * 5 + 1;
    if (x % 4 == 0)
      break;
  }
  return x;
}

static void check(int n, int steps) {
  for (int i = 0; i < n; i++) {
    unsigned x = i;
    for (int s = 0; s < steps; s++)
      x = step(x);
    REQUIRE(values[i] == x);
  }
}

static void one_launch(int n) {
  unsigned sum = 0, expected = 0;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++) {
    values[i] = step(values[i]);
    sum += i;
  }
  for (int i = 0; i < n; i++)
    expected += i;
  REQUIRE(sum == expected);
  check(n, 1);
}

static void many_launches(void) {
  for (int t = 0; t < 100; t++) {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < 256; i++)
      values[i] = step(values[i]);
  }
  check(256, 100);
}

int main(int argc, char **argv) {
  for (int i = 0; i < MOST; i++)
    values[i] = i;
  if (!strcmp(argv[1], "many"))
    many_launches();
  else
    one_launch(!strcmp(argv[1], "huge") ? MOST : 30000);
}
