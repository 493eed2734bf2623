// A full log says how much it dropped, and does not hide a failed assertion.
// Printing a float needs no double precision.
// E2E: gpu
//
// RUN: %gfxcc -O2 -mllvm -gfx-print-kernels %s -o %t 2>&1 | FileCheck %s --check-prefix=KERNEL
// RUN: %t 2> %t.err | wc -l | FileCheck %s --check-prefix=KEPT
// RUN: FileCheck %s < %t.err
// RUN: not --crash %t fail 2>&1 > /dev/null | FileCheck %s --check-prefixes=CHECK,FAILS
//
// KERNEL: define void @gfx.body
// KERNEL-NOT: double
// KEPT: 524288
// CHECK: full_log.c:{{[0-9]+}}: the device's log is full: the output of 75712 calls was dropped
// FAILS: Assertion `i < limit' failed.
#include <assert.h>
#include <cilk/cilk.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int limit = argc > 1 ? 500000 : 600000;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 600000; i++) {
    printf("%.1f\n", i * 0.5f);
    assert(i < limit);
  }
}
