/* The markers, annotations, names and lines that the pass relies on.
RUN: %clang %frontend %strict -std=gnu89 -S -emit-llvm %s -o - | FileCheck %s
RUN: %clang %frontend %strict -std=c2x -fdeclspec -S -emit-llvm %s -o - | FileCheck %s
RUN: %clang %frontend %strict -x c++ -g -S -emit-llvm %s -o - | FileCheck %s
RUN: %clang %frontend -O2 -fprofile-instr-generate -fcoverage-mapping -c %s -o %t.o
RUN: %clang -I%include %strict -S -emit-llvm -DSERIAL %s -o - | not grep __gfx_
*/
#include <cilk/cilk.h>

#ifndef SERIAL
#if !defined(__INTEL_OFFLOAD) || __cilk != 200
#error The macros are missing
#endif
__declspec(target(gfx)) int global;
__attribute__((noinline, target(gfx_kernel))) void kernel(void);
__attribute__((target("avx2"))) void native(void) {}
#endif
/* CHECK-DAG: c"gfx.target\00"
   (A kernel that is only declared leaves no trace.)
*/
void scale(float *data, int n) {
  int i;
#ifndef SERIAL
#pragma offload target(gfx) pin(data : length(n))
#endif
  cilk_for (i = 0; i < n; i++)
    cilk_for (unsigned j = 0; j < 2; j++)
      data[i] *= 2;
  cilk_spawn (void)n;
  cilk_sync;
}
/* CHECK: define {{.*}}scale{{.*}}(ptr noundef %data, i32 noundef %n)
   CHECK: call void @__gfx_clause(i32 noundef 1, i32 noundef 0, ptr noundef null,
   CHECK: call void @__gfx_clause(i32 noundef 6,
   CHECK: call i64 @__gfx_loop(i32 noundef 1, {{.*}}, i32 noundef 26, i32 noundef 3)
   CHECK: call i64 @__gfx_loop(i32 noundef 0, {{.*}}, i32 noundef 27, i32 noundef 5)
   CHECK: "target-features"="{{.*}}+avx2
   CHECK: !DILocation(line: 28,
*/
