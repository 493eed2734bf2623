// A loop that is too large for span inference says so.
// RUN: %gfxcc -O2 -c %s -o %t.o -mllvm -gfx-max-span-steps=0 2>&1 | FileCheck %s
// RUN: %gfxcc -O2 -c %s -o %t.o -Werror
#include <cilk/cilk.h>

void shift(const int *a, int *b, int n) {
  // CHECK: span-limit.c:[[@LINE+2]]:{{.*}} warning: this loop may need a clause for '{{[ab]}}': finding its spans takes more than 0 steps
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    b[i] = i > 0 ? a[i - 1] : a[n - i - 1];
}
