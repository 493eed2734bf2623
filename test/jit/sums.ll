; A whole warp adds up what it has for one address.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=sums --plan=plain
; RUN: %{ir} %s | FileCheck %s
; CHECK: call i32 @llvm.nvvm.activemask
; CHECK-COUNT-5: call {{.*}}shfl.sync.bfly
; CHECK: atomicrmw fadd

; Not if the address varies, the old value is used, or it orders other accesses.
; DEFINE: %{alone} = FileCheck %s --check-prefix=ALONE --implicit-check-not=shfl
; RUN: sed 's/ptr %%sum, i64 3/ptr %%sum, i64 %%i/' %s | %{ir} | %{alone}
; RUN: sed 's/store float 0.0/store float %%old/' %s | %{ir} | %{alone}
; RUN: sed 's/%%x monotonic/%%x seq_cst/' %s | %{ir} | %{alone}
; Nor if the thread goes on to read the sum.
; RUN: sed 's/^  ret void/%%y = load atomic float, ptr %%cell monotonic, align 4 ret void/' %s \
; RUN:   | %{ir} | %{alone}
; ALONE: atomicrmw fadd

define void @gfx.body(i64 %i, ptr %a, ptr %sum) "gfx-rank"="1" {
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa
  %cell = getelementptr inbounds float, ptr %sum, i64 3
  %old = atomicrmw fadd ptr %cell, float %x monotonic
  store float 0.0, ptr %pa
  ret void
}
