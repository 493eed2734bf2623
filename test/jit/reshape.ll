; An inner loop joins the space only if its trips are independent.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 %s --ir-after=reshape --count=0:100 --near=0
; DEFINE: %{back} = --value=2:4294967295
; RUN: %{ir} --disjoint=0 --value=1:500 --value=2:1 --value=3:0 | FileCheck %s --check-prefix=JOINED
; RUN: %{ir} --disjoint=0 --value=1:500 %{back} --value=3:0 | FileCheck %s --check-prefix=JOINED
; JOINED: @gfx.body(i64 {{[^,]*}}, {{([0-9]+\) %i, )?}}i64 {{[^,]*}}, ptr
; JOINED-NOT: phi

; Each trip reads what a neighbour writes, going forwards or backwards.
; RUN: %{ir} --disjoint=0 --value=1:500 --value=2:1 --value=3:1 | FileCheck %s --check-prefix=KEPT
; RUN: %{ir} --disjoint=0 --value=1:500 %{back} --value=3:1 | FileCheck %s --check-prefix=KEPT
; All trips write one element.
; RUN: %{ir} --disjoint=0 --value=1:500 --value=2:0 --value=3:1 | FileCheck %s --check-prefix=KEPT
; The pointer may alias another, or the number of trips is not known.
; RUN: %{ir} --value=1:500 --value=2:1 --value=3:0 | FileCheck %s --check-prefix=KEPT
; RUN: %{ir} --disjoint=0 --value=2:1 --value=3:0 | FileCheck %s --check-prefix=KEPT
; KEPT: %index{{[0-9]*}} = phi

; A short loop is unrolled.
; RUN: %{ir} --value=1:3 --value=2:1 --value=3:1 | FileCheck %s --check-prefix=SHORT --implicit-check-not=phi
; SHORT-COUNT-3: store float

define void @gfx.body(i64 %i, ptr %c, i64 %n, i64 %step, i64 %ahead) "gfx-rank"="1" {
entry:
  %row = mul i64 %i, 2000
  %middle = add i64 %row, 1000
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%next, %loop]
  %moved = mul i64 %j, %step
  %wide = add i64 %middle, %moved
  %at = and i64 %wide, 4294967295
  %to = getelementptr float, ptr %c, i64 %at
  %from = getelementptr float, ptr %to, i64 %ahead
  %x = load float, ptr %from
  %y = fadd float %x, 1.0
  store float %y, ptr %to
  %next = add nuw i64 %j, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
