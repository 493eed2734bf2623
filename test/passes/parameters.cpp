// Globals and unchanging loads become parameters, and addresses stay the host's.
// RUN: %gfxcxx -O0 -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
// RUN: %gfxcxx -O2 -g -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
#include <algorithm>
#include <cilk/cilk.h>

struct Image {
  float gain;
  float *data;
  void scale(int n);
};

// CHECK-LABEL: @gfx.body(
// CHECK-SAME: ptr writeonly %data{{[,)]}}
// CHECK-NOT: load
// CHECK: ret void
void Image::scale(int n) {
  cilk_for (int i = 0; i < n; i++)
    data[i] = gain;
}

int limit, values[100];

// CHECK-LABEL: @gfx.body(
// CHECK-SAME: i32 %limit{{[,)]}}
// CHECK-NOT: load
// CHECK: ret void
void globals() {
  cilk_for (int i = 0; i < 100; i++)
    values[i] = limit;
}

// std::min returns a reference, which must not make 'limit' an array.
// CHECK-LABEL: @gfx.body(
// CHECK-SAME: i32 %limit
void chosen() {
  cilk_for (int i = 0; i < 100; i++)
    values[i] = std::min(values[i], limit);
}

// CHECK: @table = private constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
// CHECK-LABEL: @gfx.body(i64 %0, ptr writeonly %values)
void constants() {
  static const int primes[] = {2, 3, 5, 7};
  cilk_for (int i = 0; i < 100; i++)
    values[i] = primes[i % 4];
}

// CHECK-LABEL: @gfx.body(
// CHECK-NOT: {{ptrtoint|icmp .* ptr}}
// CHECK: ret void
void addresses(long *out, int *p, int *q) {
  cilk_for (int i = 0; i < 100; i++)
    out[i] = p + i < q ? q - p : 0;
}

// CHECK-LABEL: @gfx.body(
// CHECK: load atomic
void atomic(int *out, int *flag) {
  cilk_for (int i = 0; i < 100; i++)
    out[i] = __atomic_load_n(flag, __ATOMIC_RELAXED);
}
