// Every decision has a remark.
// RUN: %gfxcc -c %s -o %t.o -Rpass=gfx-offload -Rpass-missed=gfx-offload 2>&1 | FileCheck %s
#include <cilk/cilk.h>

int a[10][10], unseen(void);

void loops(void) {
  // CHECK-DAG: remarks.c:[[@LINE+2]]:{{.*}} remark: offloaded a loop of rank 2
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 10; i++)
    cilk_for (int j = 0; j < 10; j++)
      a[i][j] = 0;

  // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} remark: parallelised a loop of rank 1
  cilk_for (int i = 0; i < 10; i++)
    a[i][0] = 0;

  // CHECK-DAG: remarks.c:[[@LINE+2]]:{{.*}} remark: this loop stays on the host: it calls 'unseen'
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 10; i++)
    a[i][0] = unseen();
}
