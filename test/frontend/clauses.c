// RUN: %clang %frontend %s %markers -o %t && %t | FileCheck %s --match-full-lines
// RUN: %clang %frontend -w -x c++ %s %markers -o %t && %t | FileCheck %s --match-full-lines

// Preprocessing first changes nothing.
// RUN: %clang %frontend -E %s -o %t.i
// RUN: %clang %frontend %t.i %markers -o %t && %t | FileCheck %s --match-full-lines

// RUN: %clang %frontend -fplugin-arg-gfx-no-offload %s %markers -o %t
// RUN: %t | FileCheck %s --check-prefix=OFF --implicit-check-not=target
// OFF: grainsize
#include <cilk/cilk.h>

#define N 6
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TWICE(x) x x

int main(void) {
  int n = 4, calls = 0;
  float a[N], grid[2][3], vla[n], *p = a, (*rows)[3] = grid;
  __typeof__(vla) *wide = (__typeof__(vla) *)vla;
  void *bytes = a;
  struct { float *p; double d; } s = {a, 0};

#pragma offload if(n > 9) target(gfx : n - 3) mandatory, signal(p) wait(&n, 7) \
    in(p, s.p : length(N + calls++)) out(a, vla, s, n)                          \
    inout(rows, wide : length(4), alloc_if(0) free_if(n)) pin(grid[1 : 1], p[:2]) \
    nocopy(p : align(16)) in(bytes : length(calls))
  cilk_for (int i = 0; i < n; i++)
    a[i] = 0;
  // CHECK:      target - flags=8 first=0 count=1 size=0
  // CHECK-NEXT: if - flags=0 first=0 count=0 size=0
  // CHECK-NEXT: in p flags=3 first=0 count=6 size=4 base
  // CHECK-NEXT: in s.p flags=3 first=0 count=6 size=4 base
  // CHECK-NEXT: out a flags=3 first=0 count=1 size=24 base
  // CHECK-NEXT: out vla flags=3 first=0 count=1 size=16 base
  // CHECK-NEXT: out s flags=3 first=0 count=1 size=16 base
  // CHECK-NEXT: none n flags=3 first=0 count=1 size=4
  // CHECK-NEXT: inout rows flags=2 first=0 count=4 size=4 base
  // CHECK-NEXT: inout wide flags=2 first=0 count=4 size=4 base
  // CHECK-NEXT: pin grid flags=3 first=1 count=1 size=12 base
  // CHECK-NEXT: pin p flags=3 first=0 count=2 size=4 base
  // CHECK-NEXT: nocopy p flags=4 first=0 count=0 size=1 base
  // CHECK-NEXT: in bytes flags=3 first=0 count=1 size=1 base
  // CHECK-NEXT: wait &n flags=0 first=0 count=0 size=0 base
  // CHECK-NEXT: wait 7 flags=0 first=0 count=0 size=0 base
  // CHECK-NEXT: signal p flags=0 first=0 count=0 size=0 base

  TWICE(PRAGMA(offload_wait target(gfx) wait(p)))
  // CHECK-NEXT: target - flags=0 first=0 count=-1 size=0
  // CHECK-NEXT: wait p {{.*}}
  // CHECK-NEXT: transfer line=[[@LINE-3]]
  // CHECK:      transfer line=[[@LINE-4]]

  unsigned char top = 0;
#pragma unroll 2
#pragma simd reduction(+ : s.d, grid[1 : 1]) reduction(max : top) private(vla, i)
#pragma cilk grainsize = n * 2
#pragma ivdep
#pragma offload target(gfx)
#pragma clang loop vectorize(enable)
  cilk_for (int i = 0; i < 1; i++)
#pragma simd vectorlength(4) reduction(|| : calls)
    for (int j = 0; j < 1; j++)
      calls = calls || j;
  // CHECK-NEXT: target {{.*}}
  // CHECK-NEXT: grainsize - flags=0 first=0 count=8 size=0
  // CHECK-NEXT: variable op=2 type=10 first=0 count=1 size=8
  // CHECK-NEXT: variable op=2 type=9 first=3 count=3 size=4
  // CHECK-NEXT: variable op=10 type=2 first=0 count=1 size=1
  // CHECK-NEXT: variable op=0 type=9 first=0 count=4 size=4
  // CHECK-NEXT: simd
  // CHECK-NEXT: variable op=8 type=5 first=0 count=1 size=4
  return 0;
}
