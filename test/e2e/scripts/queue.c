// Queued kernels from C: conversions, data movement and pointers in SVM.
//
// RUN: %gfxcc -O2 -w %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend \
// RUN:   %if gpu %{--check-prefixes=CHECK,GPU%}
// RUN: %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: %gfxcc -O0 -g -w -std=gnu89 %s -o %t.old
// RUN: env GFX_DEVICE=cpu %t.old
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>

struct step {
  char unused;
  double by;
};
struct node {
  struct node *next;
  int value;
};

__attribute__((target(gfx_kernel))) void
scale(float *to, const float *from, float factor, struct step step, long n) {
  cilk_for (long i = 0; i < n; i++)
    to[i] = from[i] * factor + (float)step.by;
}

__attribute__((target(gfx_kernel))) void total(struct node **lists, int *sums) {
  cilk_for (int i = 0; i < 4; i++) {
    struct node *at;
    int sum = 0;
    for (at = lists[i]; at; at = at->next)
      sum += at->value;
    sums[i] = sum;
  }
}

static void chase(void) {
  struct node **lists = _GFX_svm_alloc(4 * sizeof *lists);
  int *sums = _GFX_svm_alloc(4 * sizeof *sums);
  int i;
  for (i = 0; i < 40; i++) {
    struct node *fresh = _GFX_svm_alloc(sizeof *fresh);
    fresh->next = lists[i % 4];
    fresh->value = i;
    lists[i % 4] = fresh;
  }
  REQUIRE(_GFX_wait(_GFX_offload(total, lists, sums)) == GFX_SUCCESS);
  REQUIRE(sums[0] == 180 && sums[3] == 210);
  _GFX_svm_free(sums);
  _GFX_svm_free(lists);
}

int main(void) {
  static float a[104], b[104];
  struct step one = {0, 1};
  struct {
    unsigned count : 7;
  } bits = {100};
  int i, evaluations = 0;
  for (i = 0; i < 100; i++)
    a[i] = i;
  _GFX_share(a, 100 * sizeof *a);
  _GFX_share(b, 100 * sizeof *b);

  // CHECK: device=[[DEVICE]]
  // GPU-SAME: up={{[48]}}00 down=0
  _GFX_enqueue("scale", b, a, 2, one, bits.count);
  // CHECK: device=[[DEVICE]]
  // GPU-SAME: up=0 down=0
  _GFX_offload(scale, a, b, (evaluations++, -1.0), one, 100.5f);
  a[100] = 7;
  REQUIRE(_GFX_wait() == GFX_SUCCESS && evaluations == 1);
  REQUIRE(b[99] == 199 && a[99] == -198 && a[100] == 7);

  a[4] = 50;
  // CHECK: device=[[DEVICE]]
  _GFX_enqueue("scale", b + 4, a + 4, (char)-1, one, 96u);
  REQUIRE(_GFX_unshare(b) == GFX_SUCCESS && b[4] == -49 && b[99] == 199);

  // CHECK: device=cpu
  scale(b, a, 0, one, 100);
  REQUIRE(b[4] == 1);

  // CHECK: device=[[DEVICE]]
  chase();
  REQUIRE(_GFX_get_last_error() == GFX_SUCCESS);
  // A program may exit with memory shared, but the test driver takes that for a
  // leak.
  if (getenv("TEST_ZE_ROLE"))
    REQUIRE(_GFX_unshare(a) == GFX_SUCCESS);
  // CHECK: done
  puts("done");
  return 0;
}
