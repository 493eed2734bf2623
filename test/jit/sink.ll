; A store waits for later loads of other bytes of its array.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=sink --near=0
; RUN: %{ir} %s | FileCheck %s
; CHECK-COUNT-2: load float
; CHECK-COUNT-2: store float

; It does not pass a load of any of its own bytes.
; RUN: sed 's/ptr %%first, i64 4/ptr %%first, i64 2/' %s | %{ir} | FileCheck %s --check-prefix=KEPT
; KEPT: load float
; KEPT: store float
; KEPT: load float
; KEPT: store float

define void @gfx.body(i64 %i, ptr %p) "gfx-rank"="1" {
  %first = getelementptr [7 x float], ptr %p, i64 %i
  %second = getelementptr i8, ptr %first, i64 4
  %x = load float, ptr %first, align 2
  %minus.x = fneg float %x
  store float %minus.x, ptr %first, align 2
  %y = load float, ptr %second, align 2
  %minus.y = fneg float %y
  store float %minus.y, ptr %second, align 2
  ret void
}
