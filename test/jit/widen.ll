; Neighbouring accesses to an aligned block become one.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=widen --near=0 --near=1
; DEFINE: %{aligned} = --align=0:16 --align=1:16
; RUN: %{ir} %s %{aligned} --disjoint=0 --disjoint=1 | FileCheck %s
; CHECK: load <2 x float>, {{.*}} align 8, !invariant.load
; CHECK: store <2 x float>

; Not without alignment, nor past an access that may be to the same memory.
; DEFINE: %{scalar} = FileCheck %s --check-prefix=SCALAR --implicit-check-not='x float>'
; RUN: %{ir} %s --disjoint=0 --disjoint=1 | %{scalar}
; RUN: %{ir} %s %{aligned} | %{scalar}
; SCALAR: load float
; SCALAR: store float
; SCALAR: load float
; SCALAR: store float

; Stores must not cover a gap.
; RUN: sed 's/ptr %%c0, i64 4/ptr %%c0, i64 8/; s/2 x float\], ptr %%c/4 x float], ptr %%c/' %s \
; RUN:   | %{ir} %{aligned} --disjoint=0 --disjoint=1 | FileCheck %s --check-prefix=GAP
; GAP-COUNT-2: store float

define void @gfx.body(i64 %i, ptr %c, ptr readonly %a) "gfx-rank"="1" {
  %a0 = getelementptr [2 x float], ptr %a, i64 %i
  %c0 = getelementptr [2 x float], ptr %c, i64 %i
  %a1 = getelementptr i8, ptr %a0, i64 4
  %c1 = getelementptr i8, ptr %c0, i64 4
  %x = load float, ptr %a0
  store float %x, ptr %c0
  %y = load float, ptr %a1
  store float %y, ptr %c1
  ret void
}
