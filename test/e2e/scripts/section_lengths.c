// A reduction or private section whose length is known only at the launch has
// no embedded code, so it is not among the programs.
// RUN: %gfxcc -O1 -Werror %s -o %t
// RUN: env GFX_CPU_BACKUP=0 GFX_HOST_JIT_WORK=0 %t | FileCheck %s
#include <cilk/cilk.h>
#include <stdio.h>

static void count(int *bins, int used, short *window) {
#pragma offload target(gfx)
#pragma simd reduction(+ : bins[1 : used]) private(window[0 : used])
  cilk_for (int i = 0; i < 1000; i++) {
    for (int k = 0; k < used; k++)
      window[k] = k + 1;
    bins[window[i % used]] += 1;
  }
}

int main(void) {
  for (int used = 3; used <= 4; used++) {
    int bins[6] = {7, 7, 7, 7, 7, 7};
    short window[4];
    count(bins, used, window);
    for (int k = 0; k < 6; k++)
      printf("%d%c", bins[k], k < 5 ? ' ' : '\n');
  }
}
// CHECK:      7 341 340 340 7 7
// CHECK-NEXT: 7 257 257 257 257 7
