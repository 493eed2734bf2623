// With 'nowait', the host goes on for as long as it cannot tell.
// RUN: %gfxcc -O1 -qopenmp-offload=gfx -fverify-intermediate-code -S -emit-llvm %s -o - | FileCheck %s
void unknown(void);

// CHECK-LABEL: define {{.*}} @overlaps(
// CHECK: call void @__gfx_launch_held(
// CHECK-NOT: @__gfx_hold_{{wait|release}}
// CHECK: call void @__gfx_hold_access(ptr %b, i64 %{{.*}}, i32 1)
// CHECK: call void @__gfx_hold_release()
// CHECK: call void @unknown()
void overlaps(float *a, float *b, int n) {
#pragma omp target teams loop nowait
  for (int i = 0; i < n; i++)
    a[i] += 1;
  for (int i = 0; i < n; i++)
    b[i] *= 2;
#pragma omp taskwait
  unknown();
}
