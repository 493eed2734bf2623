; Each reduction has two barriers, which the whole group must reach together.
; A copy on each side of the test for thread 0 would give wrong totals.
; DEFINE: %{ir} = %gfx-jit %s --small --max-group-size=8
; RUN: %{ir} --target=spirv --ir-after=finish | FileCheck %s -DBARRIER=ControlBarrier
; RUN: %{ir} --target=sm_90 --ir-after=optimize | FileCheck %s -DBARRIER=nvvm.barrier
; PoCL shares the memory between groups unless it is named after the kernel.
; CHECK: @gfx_kernel.memory = {{.*}}addrspace(3)
; CHECK-COUNT-6: call {{.*}}[[BARRIER]]
; CHECK-NOT: call {{.*}}[[BARRIER]]

define void @gfx.body(i64 %i, ptr "gfx-reduction"="add u64 1" %sum,
                      ptr "gfx-reduction"="max i16 1" %most,
                      ptr "gfx-reduction"="fmin f32 1" %least) "gfx-rank"="1" {
  %s = load i64, ptr %sum
  %s1 = add i64 %s, %i
  store i64 %s1, ptr %sum
  %short = trunc i64 %i to i16
  %m = load i16, ptr %most
  %m1 = call i16 @llvm.smax.i16(i16 %m, i16 %short)
  store i16 %m1, ptr %most
  %float = uitofp i64 %i to float
  %l = load float, ptr %least
  %l1 = call float @llvm.minnum.f32(float %l, float %float)
  store float %l1, ptr %least
  ret void
}
