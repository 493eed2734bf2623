; Division and roots are exact, and only fmuladd is fused. None needs libdevice.
; RUN: %gfx-jit --target=sm_90 %s --emit=code --small | FileCheck %s --implicit-check-not=ftz
; CHECK: .version 7.8
; CHECK: mul.rn.f32
; CHECK: add.rn.f32
; CHECK: div.rn.f32
; CHECK: sqrt.rn.f32
; CHECK: fma.rn.f32

; RUN: %gfx-jit --target=sm_999 %s --emit=code | FileCheck %s --check-prefix=NEWER \
; RUN:   -DNEWEST=%if llvm-19 %{90%} %else %{120%}
; NEWER: .target sm_[[NEWEST]]

declare float @sqrtf(float) memory(none)

define void @gfx.body(i64 %i, ptr %out, float %x, float %y) "gfx-rank"="1" {
  %a = fmul float %x, %y
  %b = fadd float %a, %x
  %c = fdiv float %b, %y
  %d = call float @sqrtf(float %c)
  %e = call float @llvm.fmuladd.f32(float %d, float %x, float %y)
  store float %e, ptr %out
  ret void
}
