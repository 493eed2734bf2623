// With a pinning route, `pin` copies no array of whole cache lines, wherever it
// lies. Without one that works, it copies and the answer is the same.
// E2E: ze-memmap
//
// RUN: %gfxcc -O2 %s -o %t
// DEFINE: %{as} = env TEST_ZE_COUNTS=1 TEST_ZE_ROLE
// DEFINE: %{pins} = %t 2>&1 | FileCheck %s --check-prefixes=CHECK,PINS
// DEFINE: %{copies} = %t 2>&1 | FileCheck %s --check-prefixes=CHECK,COPIES
// RUN: %{as}=usm %{pins}
// RUN: %{as}=memmap %{pins}
// RUN: %{as}=import %{pins}
// RUN: %{as}=import-pages %{pins}
// RUN: %{as}=import-moved %{pins}
// RUN: %{as}=memmap-ignored,import %{pins}
// RUN: %{as}=lunar-lake,usm %{pins}
// RUN: %{as}= %{copies}
// RUN: %{as}=memmap,residency-ignored %{copies}
// RUN: %{as}=meteor-lake %{copies}
// RUN: %{as}=discrete,memmap,import %{copies}
// RUN: %{as}=memmap-ignored %{copies}
// RUN: %{as}=import-copies-only %{copies}
//
// Allocations and memmaps above the limit need relaxed limits.
// RUN: env TEST_ZE_LIMIT=16384 %{as}=memmap %{pins}
// RUN: env TEST_ZE_LIMIT=16384 %{as}=discrete %{copies}
//
// Only the constant is copied where pages have to be writable.
// RUN: %{as}=arrow-lake %t 2>&1 | FileCheck %s --check-prefix=CONSTANT
// CONSTANT: test driver: copied=40000 allocated
//
// CHECK-COUNT-4: device=level_zero
// PINS: test driver: copied=0 allocated
// COPIES: test driver: copied={{[1-9]}}
#include "../Inputs/require.h"
#include <cilk/cilk.h>

enum { N = 10000 };
static const int read_only[N] = {1, 2, 3, [N - 1] = 4};
static _Alignas(64) int in_static[N];

__attribute__((noinline)) static void triple(int *to, const int *from, int n) {
#pragma offload target(gfx) pin(to, from : length(n))
  cilk_for (int i = 0; i < n; i++)
    to[i] = 3 * from[i] + i;

  for (int i = 0; i < n; i++)
    REQUIRE(to[i] == 3 * from[i] + i);
}

int main(void) {
  _Alignas(64) int on_stack[N];
  int *on_heap = aligned_alloc(64, N * sizeof(int));
  triple(on_heap, read_only, N);
  triple(on_stack, on_heap, N);
  triple(in_static, on_stack, N);
  triple(on_heap, in_static, N);
  free(on_heap);
}
