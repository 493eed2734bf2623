// A GPU runs what __GFX__ selects, and the CPU never does, even through ORC.
// RUN: %gfxcc -Werror -O2 %s -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t | FileCheck %s --check-prefix=%if gpu %{GPU%} %else %{CPU%}
// RUN: %gfxcc -Werror -O0 -g -x c++ - < %s -o %t.piped
// RUN: %t.piped | FileCheck %s --check-prefix=%if gpu %{GPU%} %else %{CPU%}
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>
#include <stdio.h>

static int bias;

#ifdef __GFX__
static const int weights[] = {10, 20};
static int extra = 3000;
static int only_there(int i) { return weights[i % 2] + extra; }
#else
static const int weights[] = {1, 2};
#endif

static int pick(int i) {
#if __GFX__
  return only_there(i) + bias;
#else
  return weights[i % 2] + bias;
#endif
}

static int indirectly(int i) { return pick(i); }

__declspec(target(gfx_kernel)) static void fill(int *a, int n, int host, int device) {
  cilk_for (int i = 0; i < n; i++) {
#ifdef __GFX__
    a[i] = device + pick(i);
#else
    a[i] = host;
#endif
  }
}

int main(void) {
  static int a[8192];
  bias = 100;
  for (int offload = 1; offload >= 0; offload--) {
#pragma offload target(gfx) out(a) if (offload)
    cilk_for (int i = 0; i < 8192; i++)
      a[i] = indirectly(i);
    printf("callee %d %d\n", a[0], a[8191]);
  }
  // GPU: callee 3110 3120
  // GPU-NEXT: callee 101 102
  // CPU-COUNT-2: callee 101 102

  _GFX_share(a, sizeof a);
  _GFX_enqueue("fill", a, 8192, 7, 50000);
  _GFX_wait(0, -1);
  _GFX_unshare(a);
  printf("queued %d\n", a[1]);
  // GPU-NEXT: queued 53120
  // CPU-NEXT: queued 7

  fill(a, 8192, 8, 50000);
  printf("called %d\n", a[1]);
  // GPU-NEXT: called 8
  // CPU-NEXT: called 8
}
