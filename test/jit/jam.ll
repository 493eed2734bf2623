; A thread runs four iterations in lock step, and loads what they share once.
; Each takes a branch of its own in its turn.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=loops --compute-units=1
; RUN: %{ir} --count=0:65536 %s | FileCheck %s
; CHECK: load i32, ptr
; CHECK-COUNT-4: load float
; CHECK-NOT: load
; CHECK-COUNT-4: store float

; Iterations with large locals run one after another.
; RUN: sed 's/alloca \[2 x/alloca [2000 x/' %s | %{ir} --count=0:65536 | FileCheck %s --check-prefix=APART
; APART: load float
; APART-NOT: load float
; APART: store float
; APART: load float

; A small space needs all the threads that it can get.
; RUN: %{ir} --count=0:1024 %s | FileCheck %s --check-prefix=ONE
; ONE: load float
; ONE-NOT: load float

define void @gfx.body(i64 %i, ptr %c, ptr readonly %a, ptr readonly %slot) "gfx-rank"="1" {
entry:
  %local = alloca [2 x i32]
  %at = load i32, ptr %slot
  %own = getelementptr i32, ptr %local, i32 %at
  store volatile i32 0, ptr %own
  %pa = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %pa
  %positive = fcmp ogt float %x, 0.0
  br i1 %positive, label %keep, label %done
keep:
  %pc = getelementptr float, ptr %c, i64 %i
  store float %x, ptr %pc
  br label %done
done:
  ret void
}
