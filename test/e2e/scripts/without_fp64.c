// On graphics without fp64, only a loop that computes with double falls back.
// E2E: capture
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %gfxcc -O2 -mgpu-arch=skl,tgllp -I%S/../Inputs %s -o %t -Xclang -verify
// RUN: env ProductFamilyOverride=tgllp GFX_CPU_BACKUP=1 %t 2>&1 \
// RUN:   | FileCheck %s -DCODE=aot
// RUN: env ProductFamilyOverride=dg1 GFX_CPU_BACKUP=1 %t 2>&1 \
// RUN:   | FileCheck %s -DCODE=jit
// RUN: %t 2>&1 | grep -c code=aot | grep -x 2
// RUN: cd .. && rm -r %t.dir
#include "moves_doubles.h"

float x[N];

int main(int argc, char **argv) {
  // CHECK: moves_doubles.h:{{.*}} device=level_zero:0 code=[[CODE]]
  move_doubles(argc);

  // expected-warning@+2 {{no binary for tgllp: it uses double}}
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    x[i] += i;
    // CHECK: fallback {{.*}} double at {{.*}}fp64.c:[[@LINE+1]]:12, which
    x[i] = x[i] * 0.1; // expected-note {{double is used here}}
  }
}
