// A kernel that cannot have a native binary loses only its own.
// RUN: rm -rf "%t.tmp dir" && mkdir "%t.tmp dir"
// RUN: env PATH=%S/Inputs/tools:/usr/bin:/bin "TMPDIR=%t.tmp dir" \
// RUN:   %gfxcc -O2 -mgpu-arch=sm_90,sm_89,sm_90 -Xclang -verify -c %s -o %t.o
// RUN: rmdir "%t.tmp dir"
// RUN: llvm-strings %t.o | FileCheck %s --implicit-check-not=cubin
#include <cilk/cilk.h>

__attribute__((target(gfx))) int elsewhere(int);
int a[100];

void loops(int *counts, int bins) {
  // CHECK: cubin for sm_90 from .target sm_90
  // CHECK: cubin for sm_89 from .target sm_89
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = i;

    // expected-warning@+2 {{no binary for sm_90, sm_89: ptxas failed: Killed}}
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = 12345;

    // expected-warning@+2 {{ptxas fatal: too many registers}}
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = 23456;

    // expected-warning@+2 {{ptxas wrote no binary}}
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = 34567;

    // expected-warning@+2 {{'elsewhere' from another file, so it is finished}}
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = elsewhere(i);

    // expected-warning@+3 {{a section of run-time length, so it is finished}}
#pragma offload target(gfx)
#pragma simd reduction(+ : counts[0 : bins])
  cilk_for (int i = 0; i < 100; i++)
    counts[a[i]]++;
}
