// On the CPU, the sanitizers find the faults of a loop, and no others.
// E2E: pocl
//
// RUN: export GFX_DEVICE=cpu && export GFX_JIT=0 && export CILK_NWORKERS=2
// RUN: %gfxcc -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all %s -o %t
// RUN: %t none | FileCheck %s
// RUN: not %t reach 2>&1 | FileCheck %s --check-prefix=REACH
// RUN: not %t overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: %gfxcc -O1 -g -fsanitize=thread %s -o %t
// RUN: %t none | FileCheck %s
// RUN: not %t collide 2>&1 | FileCheck %s --check-prefix=RACE
#include <cilk/cilk.h>
#include <cilk/cilk_api.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1 << 16 };

// Returns once both threads have come, without ordering them.
static void meet(int *present) {
  int me = __cilkrts_get_worker_number();
  __atomic_store_n(&present[me], 1, __ATOMIC_RELAXED);
  while (!__atomic_load_n(&present[!me], __ATOMIC_RELAXED))
    sched_yield();
}

int main(int argc, char **argv) {
  int shift = !strcmp(argv[argc - 1], "reach");
  int bias = strcmp(argv[argc - 1], "overflow") ? 0 : INT_MAX;
  int mask = strcmp(argv[argc - 1], "collide") ? -1 : 1023;
  int *a = calloc(N, sizeof *a);
  long sum = 0;
  for (int round = 0; round < 4; round++) {
    int present[2] = {0};
    a[round] = 1;
    cilk_for (int i = 0; i < N; i++) {
      meet(present);
      // REACH: heap-buffer-overflow {{.*}}sanitizers_find.c:[[@LINE+3]]
      // OVERFLOW: sanitizers_find.c:[[@LINE+2]]:{{.*}} signed integer overflow
      // RACE: data race {{.*}}sanitizers_find.c:[[@LINE+1]]
      a[(i & mask) + shift] += bias + i;
      sum += i;
    }
    sum += a[N - 1];
  }
  // CHECK: 8590458870
  printf("%ld\n", sum);
  free(a);
}
