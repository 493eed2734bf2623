; The last tile slides back. An iteration that then runs twice stores only once.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=overlap --disjoint=0 --disjoint=1 --near=1
; DEFINE: %{ragged} = --count=0:1000 --count=1:1000
; RUN: %{ir} %{ragged} %s | FileCheck %s
; CHECK: call i32 @gfx.owned.0
; CHECK: call i32 @gfx.owned.1
; CHECK: br i1
; CHECK: store float

; No guard is needed if the tiles fit, or if both runs store the same.
; DEFINE: %{plain} = FileCheck %s --check-prefix=PLAIN --implicit-check-not=gfx.owned
; RUN: %{ir} --count=0:1024 --count=1:1024 %s | %{plain}
; RUN: sed 's/fadd float %%old/fadd float 1.0/' %s | %{ir} %{ragged} | %{plain}
; A volatile access must not happen twice, so no tile slides.
; RUN: sed 's/%%old = load/& volatile/' %s | %{ir} %{ragged} | %{plain}
; PLAIN: store float

define void @gfx.body(i64 %i, i64 %j, ptr %c, ptr readonly %a) "gfx-rank"="2" {
  %pa = getelementptr [1024 x float], ptr %a, i64 %j, i64 %i
  %pc = getelementptr [1024 x float], ptr %c, i64 %i, i64 %j
  %x = load float, ptr %pa
  %old = load float, ptr %pc
  %new = fadd float %old, %x
  store float %new, ptr %pc
  ret void
}
