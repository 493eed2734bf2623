// An image states what its kernel needs, and describes each parameter.
// RUN: %gfxcc -c %s -o %t.o
// RUN: llvm-objcopy -O binary --only-section=gfx_images %t.o %t.images
// RUN: %clang -I%include %S/Inputs/print-images.c -o %t.print
// RUN: %t.print <%t.images | FileCheck %s
#include <cilk/cilk.h>

// CHECK: rank 1, needs:{{$}}
// CHECK-DAG: pointer read{{$}}
// CHECK-DAG: pointer written{{$}}
// CHECK-DAG: scalar shape{{$}}
// CHECK-DAG: scalar{{$}}
void plain(float *out, const float *in, int stride, float gain) {
  cilk_for (int i = 0; i < 100; i++)
    out[i] = in[i * stride] * gain;
}

// CHECK: rank 1, needs: fp64{{$}}
// CHECK: reduction
double doubles(const double *a) {
  double sum = 0;
  cilk_for (int i = 0; i < 100; i++)
    sum += a[i];
  return sum;
}

// CHECK: rank 1, needs: int64-atomics{{$}}
// CHECK-NEXT: pointer read written
void atomics(long *count) {
  cilk_for (int i = 0; i < 100; i++)
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

// CHECK: rank 1, needs: host-addresses{{$}}
void rows(int **rows) {
  cilk_for (int i = 0; i < 100; i++)
    *rows[i] = 0;
}
