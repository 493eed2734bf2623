// Host loops under -qoffload-all: the number of threads, and mapped data.
// RUN: %gfxcc -O2 -Wall -Wextra -fopenmp %libomp -qoffload-all %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD --implicit-check-not=warning:
// RUN: env OMP_NUM_THREADS=4 %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: env OMP_NUM_THREADS=1 GFX_HOST_JIT_WORK=0 %t 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: %gfxcc -O0 -w -qoffload-all %s -o %t.alone
// RUN: %t.alone 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: env OMP_NUM_THREADS=1 %t.alone 2>&1 | FileCheck %s --check-prefix=ONE
#include <assert.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#ifndef _OPENMP
#error "a program would take its loops for serial ones"
#endif

enum { N = 50000 };
static int previous[N], depth[N];

#define CHAIN                                                                  \
  for (int i = 1; i < N; i++)                                                  \
  depth[i] = depth[previous[i]] + 1

static void expectChain(void) {
  assert(depth[N - 1] == N - 1);
  memset(depth, 0, sizeof depth);
}

static int scale(int x) { return omp_get_thread_num() + x; }
static int later(int x);

static void names(int scale) {
  int i;
  // CHECK: .c:[[#@LINE+3]]: device=[[DEVICE]]
  // ONE: .c:[[#@LINE+2]]: device=cpu code={{openmp|static serial}}
#pragma omp parallel for simd
  for (i = 0; i < N; i++) {
    int pair[2] __attribute__((aligned(8))) = {scale, i};
    previous[i] = later(pair[1]) * pair[0];
  }
  assert(i == N);
  // CHECK: many 1
  // ONE: many 0
  fprintf(stderr, "many %d\n", omp_get_max_threads() > 1);
}

static void oneThread(int one) {
#pragma omp parallel for num_threads(1)
  CHAIN;
  expectChain();
#pragma omp parallel for num_threads(one)
  CHAIN;
  expectChain();
#pragma omp parallel for if (!one)
  CHAIN;
  expectChain();
#pragma omp target parallel for num_threads(one)
  CHAIN;
  expectChain();
#pragma omp target teams distribute thread_limit(one)
  for (int team = 0; team < 1; team++) {
#pragma omp parallel for
    CHAIN;
  }
  expectChain();

  int before = omp_get_max_threads(), running = 0;
  omp_set_num_threads(1);
#pragma omp parallel for
  CHAIN;
  expectChain();
  // BUILD: .c:[[#@LINE+1]]:{{.*}} warning: {{.*}} a thread may keep 'running'
#pragma omp parallel for firstprivate(running)
  for (int i = 0; i < N; i++)
    depth[i] = running++;
  expectChain();
#pragma omp parallel for private(running)
  for (int i = 0; i < N; i++) {
    if (i == 0)
      running = 0;
    depth[i] = running++;
  }
  expectChain();
  omp_set_num_threads(before);
}

static void mapped(int *a) {
  int last = 0;
#pragma omp target enter data map(alloc : a[ : N])
  // A host loop's results are on the host.
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] = i;
  assert(a[9] == 9);
#pragma omp target update to(a[ : N])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    a[i] += 1;
  // BUILD: .c:[[#@LINE+3]]:{{.*}} warning: this loop stays on the host: it uses 'omp_get_thread_num'
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] += scale(0) < 0 ? 0 : 10;
#pragma omp target map(last)
  last = a[N - 1];
  assert(last == N + 10);

  // It also sees what the host has written.
  a[0] = 500;
#pragma omp parallel for reduction(max : last)
  for (int i = 0; i < 2; i++)
    last = a[i] * N > last ? a[i] * N : last;
  assert(last == 500 * N);

#pragma omp target enter data map(alloc : a[ : 0])
#pragma omp target exit data map(release : a[5 : 0])
  assert(omp_target_is_present(a, 0));
#pragma omp target exit data map(delete : a[ : 0])
  assert(omp_get_num_devices() == 0 || !omp_target_is_present(a, 0));
}

static void insideParallel(void) {
  int shared = 1, seen = 0;
#pragma omp parallel num_threads(1)
#pragma omp target map(seen)
  seen = ++shared;
  assert(seen == 2 && shared == 1);
}

int main(int argc, char **argv) {
  (void)argv;
  names(argc);
  oneThread(argc);
  mapped(depth);
  insideParallel();
  // CHECK: done
  // ONE: done
  fprintf(stderr, "done\n");
}

static int later(int x) { return x ? x - 1 : 0; }
