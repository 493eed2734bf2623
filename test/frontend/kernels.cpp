// Kernel functions are described to the queue, or refused.
// RUN: %gfxcxx -w -S -emit-llvm -qno-offload %s -o - | FileCheck %s
// RUN: %gfxcxx -DWRONG -fsyntax-only -Xclang -verify %s
// RUN: %gfxcxx -DRECURSIVE -c %s -o %t.o -Xclang -verify=gpu
#include <cilk/cilk.h>
#define KERNEL __declspec(target(gfx_kernel))

#if defined(WRONG)
KERNEL void idle() {} // expected-error {{must contain a cilk_for}}
KERNEL int value();       // expected-error {{must return void}}
KERNEL void many(int, ...); // expected-error {{cannot be variadic}}
KERNEL int variable;      // expected-error {{must be a function}}
struct Owner {
  Owner(const Owner &);
  KERNEL void member(); // expected-error {{cannot be a member}}
};
KERNEL void copies(Owner); // expected-error {{not trivially copyable}}


#elif defined(RECURSIVE)
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } // gpu-note {{call is here}}
KERNEL void recurse(int *a) {
  cilk_for (int i = 0; i < 9; i++) // gpu-warning {{stays on the host}}
    a[i] = fib(i);
}

#else
struct Big {
  double values[5];
};
namespace blas {
template <typename T> KERNEL void scale(T *a, const Big &big, bool) {
  cilk_for (int i = 0; i < 5; i++)
    a[i] *= big.values[i];
}
template void scale(float *, const Big &, bool);
// CHECK-DAG: [i32 2, i32 0, i32 9, i32 4, i32 3, i32 3, i32 0, i32 40, i32 1, i32 0, i32 2, i32 1]
// CHECK-DAG: c"blas::scale<float>\00"

KERNEL static void unused(const short (*rows)[4], Big big, unsigned char n, int &&sum) {
  cilk_for (int i = 0; i < n; i++)
    sum += rows[i][0] + int(big.values[0]);
}
// CHECK-DAG: [i32 2, i32 2, i32 3, i32 2, i32 3, i32 0, i32 0, i32 40, i32 0, i32 0, i32 2, i32 1, i32 0, i32 1, i32 5, i32 4]
// CHECK-DAG: c"unused\00"
// CHECK-DAG: { i32 1, i16 4, i16 1, ptr

KERNEL void peeks(int *a) {
  cilk_for (int i = 1; i < a[0]; i++)
    a[i] = 0;
}
// CHECK-DAG: { i32 1, i16 1, i16 0, ptr
} // namespace blas
// CHECK-COUNT-3: call void @__gfx_register_kernel(
// CHECK-COUNT-3: call void @__gfx_unregister_kernel(
#endif
