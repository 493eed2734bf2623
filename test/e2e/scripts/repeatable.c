// Sums that round give the same bits with an empty cache and with a full one,
// also as the CPU changes from the host version to recompiled code.
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: env GFX_HOST_JIT_WORK=20000000 %t > %t.cold 2> %t.log
// RUN: env GFX_HOST_JIT_WORK=20000000 %t > %t.warm 2>> %t.log
// RUN: diff %t.cold %t.warm
// RUN: FileCheck %s < %t.log
//
// CHECK: code=jit
// CHECK: code=cache
#include <cilk/cilk.h>
#include <stdio.h>

int main(void) {
  for (int round = 1; round <= 8; round++) {
    float sum = 0;
#pragma offload target(gfx)
    cilk_for (int i = 0; i < 1000000; i++)
      sum += 1.0f / (i + round);
    printf("%a\n", sum);
  }
}
