; The threads of a row share its local array only if each trip keeps to its own
; elements. A parallel mark does not show that: the loop may reduce into it.
; DEFINE: %{plans} = %gfx-jit --target=sm_90 --plans --count=0:64 --small --disjoint=0 --near=0
; RUN: %{plans} %s | FileCheck %s --check-prefix=SHARED
; SHARED: cluster order={{.*}} spread=

; DEFINE: %{alone} = FileCheck %s --check-prefix=ALONE --implicit-check-not=spread=
; RUN: sed 's/%%to = add nsw i64 %%j, 0/%%to = add nsw i64 %%j, 1/' %s | %{plans} | %{alone}
; RUN: sed 's/%%to = add nsw i64 %%j, 0/%%to = add nsw i64 %%j, %%x/' %s | %{plans} | %{alone}
; ALONE: plain

define void @gfx.body(i64 %i, ptr %a) "gfx-rank"="1" {
entry:
  %row = alloca [1024 x i64]
  %first = getelementptr inbounds [512 x i64], ptr %a, i64 %i
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%next, %loop]
  %pa = getelementptr inbounds i64, ptr %first, i64 %j
  %x = load i64, ptr %pa
  %to = add nsw i64 %j, 0
  %own = getelementptr inbounds i64, ptr %row, i64 %j
  store i64 %x, ptr %own
  %cell = getelementptr inbounds i64, ptr %row, i64 %to
  %old = load i64, ptr %cell
  %new = add i64 %old, 1
  store i64 %new, ptr %cell
  %next = add nuw nsw i64 %j, 1
  %more = icmp ult i64 %next, 512
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %chosen = getelementptr inbounds i64, ptr %row, i64 %i
  %result = load i64, ptr %chosen
  store i64 %result, ptr %first
  ret void
}

!0 = distinct !{!0, !{!"gfx.loop.parallel"}}
