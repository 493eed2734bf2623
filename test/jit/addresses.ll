; Two spellings of one address become one load, if the pointer is near.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=addresses %s
; RUN: %{ir} --near=1 | FileCheck %s
; CHECK: [[X:%.*]] = load float
; CHECK-NOT: load float
; CHECK: fadd float [[X]], [[X]]

; Otherwise the 32-bit sum may have wrapped.
; RUN: %{ir} | FileCheck %s --check-prefix=FAR
; FAR-COUNT-2: load float

define void @gfx.body(i64 %i, ptr %c, ptr readonly %a, i32 %n) "gfx-rank"="1" {
  %short = trunc i64 %i to i32
  %at = add i32 %short, %n
  %after = add i32 %at, 1
  %p = getelementptr float, ptr %a, i32 %after
  %base = getelementptr float, ptr %a, i32 %at
  %q = getelementptr float, ptr %base, i32 1
  %x = load float, ptr %p
  %y = load float, ptr %q
  %sum = fadd float %x, %y
  %pc = getelementptr float, ptr %c, i64 %i
  store float %sum, ptr %pc
  ret void
}
