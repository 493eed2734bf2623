; A cluster's loop is unrolled, unless it divides its row in place.
; DEFINE: %{plans} = %gfx-jit --target=sm_90 --count=0:9000 --disjoint=0 --disjoint=1 --plans
; RUN: %{plans} %s | FileCheck %s
; CHECK: spread=0:4 cluster=32
; RUN: sed 's/float, ptr %%in,/float, ptr %%out,/' %s | %{plans} | FileCheck %s --check-prefix=PLACE
; PLACE: spread=0:1 cluster=32

define void @gfx.body(i64 %i, ptr readonly %in, ptr %out, float %by, ptr %sums) "gfx-rank"="1" {
entry:
  %row = mul nuw nsw i64 %i, 2001
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %at = add nuw nsw i64 %row, %j
  %from = getelementptr inbounds float, ptr %in, i64 %at
  %to = getelementptr inbounds float, ptr %out, i64 %at
  %old = load float, ptr %from
  %new = fdiv float %old, %by
  store float %new, ptr %to
  %total = fadd reassoc float %sum, %new
  %next = add nuw nsw i64 %j, 1
  %more = icmp ult i64 %next, 2001
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %own = getelementptr inbounds float, ptr %sums, i64 %i
  store float %total, ptr %own
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"gfx.loop.parallel"}
