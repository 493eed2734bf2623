// A remark points to arithmetic that is slow on the GPUs that are built for.
// DEFINE: %{cc} = env PATH=%S/Inputs/tools:/usr/bin:/bin %gfxcc -O2 -c %s \
// DEFINE:   -o %t.o -Rpass=gfx-offload -fno-caret-diagnostics
// DEFINE: %{check} = FileCheck %s --implicit-check-not=' is slow'
// RUN: %{cc} 2>&1 | %{check} -DGPU='most graphics processors'
// RUN: %{cc} -mgpu-arch=sm_89,sm_90 2>&1 | %{check} -DGPU=sm_89
#include <cilk/cilk.h>

float x[100];
long wide[100];
int narrow[100];

void loops(void) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++) {
    // CHECK: .c:[[@LINE+1]]:{{.*}} remark: 'double' is slow on [[GPU]]; use
    x[i] = x[i] * 0.1;
    // CHECK: .c:[[@LINE+1]]:{{.*}} remark: 64-bit division is slow on [[GPU]];
    wide[i] /= i + 1;
  }
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++) {
    x[i] = x[i] * 0.1f;
    narrow[i] /= i + 1;
    wide[i] /= 8;
  }
  cilk_for (int i = 0; i < 100; i++)
    x[i] = x[i] * 0.1;
}
