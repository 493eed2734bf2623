// A local array that fits the main thread's stack gives the right answer on any
// device, or else on the host. A small one stays on the device.
//
// RUN: %gfxcc -O2 -DWORDS=2000 %s -o %t && %t
// RUN: export GFX_CPU_BACKUP=1 && export GFX_HOST_JIT_WORK=0
// RUN: %gfxcc -O2 -DWORDS=1400000 %s -o %t
// RUN: %if pocl %{ %t 2>&1 | FileCheck %s %}
// RUN: %if cpu || cuda %{ %t %}
// RUN: %if cpu %{ %gfxcc -O0 -DWORDS=1400000 -DTWICE %s -o %t && %t %}
// CHECK: fallback to the host: its local variables take 5600000 bytes
#include "../Inputs/require.h"
#include <cilk/cilk.h>

static int follow(int i, int step) {
  int links[WORDS], at = 0;
  for (int k = 0; k < WORDS; k += step)
    links[k] = k + step < WORDS ? k + step : -i;
  do
    at = links[at];
  while (at > 0);
  return at;
}

int main(int argc, char **argv) {
  static int last[64];
  const int step = 1000 * argc;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 64; i++) {
    last[i] = follow(i, step);
#ifdef TWICE
    // Both frames together would not fit.
    last[i] = follow(-last[i], step / 2);
#endif
  }
  for (int i = 0; i < 64; i++)
    REQUIRE(last[i] == -i);
}
