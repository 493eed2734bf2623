; Inner loops whose bounds are constants of the launch are unrolled in full.
; DEFINE: %{known} = %s --value=2:3 --value=3:2
; DEFINE: %{flat} = FileCheck %s --implicit-check-not='phi float'
; RUN: %gfx-jit --target=sm_90 --ir-after=reshape %{known} | %{flat}
; RUN: %gfx-jit --target=spirv --ir-after=reshape %{known} | %{flat}
; CHECK-COUNT-6: fdiv float
; CHECK-NOT: fdiv

; The CPU has one copy for whole vectors, and one for the rest.
; RUN: %gfx-jit --target=host --ir-after=optimize %{known} --near=0 --near=1 \
; RUN:   | FileCheck %s --check-prefix=HOST --implicit-check-not='phi <'
; HOST-COUNT-12: fdiv <

; A loop stays if its bound is unknown or large, and so do those around it.
; RUN: %gfx-jit --target=sm_90 --ir-after=reshape %s --value=2:3 | FileCheck %s --check-prefix=KEPT
; RUN: %gfx-jit --target=sm_90 --ir-after=reshape %s --value=2:3 --value=3:33 | FileCheck %s --check-prefix=KEPT
; KEPT: fdiv float
; KEPT-NOT: fdiv

define void @gfx.body(i64 %i, ptr %c, ptr readonly %a, i64 %rows, i64 %columns) "gfx-rank"="1" {
entry:
  %own = getelementptr float, ptr %a, i64 %i
  br label %outer
outer:
  %y = phi i64 [0, %entry], [%y.next, %after]
  %above = phi float [3.0, %entry], [%new, %after]
  br label %inner
inner:
  %x = phi i64 [0, %outer], [%x.next, %inner]
  %old = phi float [%above, %outer], [%new, %inner]
  %pa = getelementptr [100 x float], ptr %own, i64 %y, i64 %x
  %tap = load float, ptr %pa
  %new = fdiv float %tap, %old
  %x.next = add nuw i64 %x, 1
  %x.more = icmp ult i64 %x.next, %columns
  br i1 %x.more, label %inner, label %after
after:
  %y.next = add nuw i64 %y, 1
  %y.more = icmp ult i64 %y.next, %rows
  br i1 %y.more, label %outer, label %done
done:
  %pc = getelementptr float, ptr %c, i64 %i
  store float %new, ptr %pc
  ret void
}
