// A GPU without atomics on host memory still prints, counts, and follows
// pointers in SVM. Only a kernel that does the last two together stays behind.
// E2E: ze-memmap
//
// A format at a high address would pass for a pointer that leaves SVM.
// RUN: %gfxcc -O2 -w -fno-pie -no-pie %s -o %t
// RUN: export GFX_CPU_BACKUP=1
// RUN: env TEST_ZE_ROLE=arc-a %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefixes=LOG,LACKS < %t.log
// RUN: env TEST_ZE_ROLE=ponte-vecchio %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefixes=LOG,LACKS < %t.log
// RUN: env TEST_ZE_ROLE=battlemage %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefixes=LOG,HAS < %t.log
//
// CHECK: at 7
// CHECK-NEXT: at 57
// CHECK-NEXT: node 2 holds 25
// LOG-COUNT-2: device=level_zero
// LACKS-NEXT: fallback to the host: {{.*}} uses atomics, which {{.*}} lacks on host memory
// HAS-NEXT: device=level_zero
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>

enum { N = 100, NODES = 4 };

int main(void) {
  int *counts = _GFX_svm_alloc(NODES * sizeof(int));
#pragma offload target(gfx) pin(counts : length(NODES))
  cilk_for (int i = 0; i < N; i++) {
    __atomic_fetch_add(&counts[i % NODES], 1, __ATOMIC_RELAXED);
    if (i % 50 == 7)
      printf("at %d\n", i);
  }

  int **nodes = _GFX_svm_alloc(NODES * sizeof(int *));
  for (int i = 0; i < NODES; i++)
    nodes[i] = &counts[NODES - 1 - i];
#pragma offload target(gfx)
  cilk_for (int i = 0; i < NODES; i++) {
    if (i == 2)
      printf("node %d holds %d\n", i, *nodes[i]);
    *nodes[i] += i;
  }

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    __atomic_fetch_add(nodes[i % NODES], 2, __ATOMIC_RELAXED);
  for (int i = 0; i < NODES; i++)
    REQUIRE(*nodes[i] == 75 + i);
}
