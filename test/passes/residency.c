// Where data stays on the device between launches, and what brings it back.
// RUN: %gfxcc -O1 -fverify-intermediate-code -S -emit-llvm %s -o - | FileCheck %s
// RUN: %gfxcc -O0 -g -fverify-intermediate-code -c %s -o %t.o
#include <cilk/cilk.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

APART void step(__attribute__((noescape)) float *a, int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    a[i] += 1;
}

// CHECK-LABEL: define {{.*}} @accesses(
// CHECK: call void @step.held(
// CHECK: call void @__gfx_hold_access(ptr [[AT:%[0-9a-z.]+]], i64 4, i32 1)
// CHECK-NEXT: store float {{.*}}, ptr [[AT]]
// CHECK: call void @__gfx_hold_wait()
// CHECK-NEXT: @printf(
// CHECK: call void @step.held(
// CHECK-NEXT: call void @__gfx_hold_release()
// CHECK-NEXT: call void @free(
void accesses(float *a, int n) {
  step(a, n);
  a[3] = 0;
  printf("%d\n", n);
  step(a, n);
  free(a);
}

// CHECK-LABEL: define {{.*}} @unescaped(
// CHECK: call void @step.held(
// CHECK: call void @__gfx_hold_access(ptr {{.*}}, i64 4, i32 0)
// CHECK-NEXT: load float
// CHECK: call void @step.held(
float unescaped(void) {
  float a[64] = {0};
  step(a, 64);
  float seen = a[5];
  step(a, 64);
  return seen;
}

// CHECK-LABEL: define {{.*}} @leaves(
// CHECK: call void @step.held(
// CHECK: call void @__gfx_hold_release()
// CHECK-NEXT: call void @{{_?}}longjmp(
void leaves(float *a, int n, jmp_buf out) {
  step(a, n);
  if (n == 7)
    longjmp(out, 1);
  step(a, n);
}

APART __attribute__((weak)) void replaceable(float *a) { a[0] = 1; }
APART void variadic(float *a, ...) { a[0] = 1; }
APART void labelled(void) { __asm__ volatile("defined_once:"); }
APART void growing(int n) {
  float a[n];
  step(a, n);
}

// CHECK-LABEL: define {{.*}} @barriers(
// CHECK-NOT: held
// CHECK: ret void
void barriers(float *a, int n) {
  step(a, n);
  replaceable(a);
  step(a, n);
  variadic(a, 1);
  step(a, n);
  labelled();
  step(a, n);
  growing(n);
  step(a, n);
  __attribute__((musttail)) return step(a, n);
}

// CHECK-LABEL: define internal {{.*}} @step.held(
// CHECK: call void @__gfx_launch_held(
// CHECK-NOT: @__gfx_hold_release
// CHECK: ret void
