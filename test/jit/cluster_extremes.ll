; A cluster shares the search for an extreme only if it finds the serial one.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=spread --count=0:9000 --disjoint=0 --disjoint=1 --near=0

; Where a zero's sign can show, the threads also agree on which zero came first.
; RUN: %{ir} %s | FileCheck %s --check-prefixes=TEAM,ZEROS
; RUN: sed 's/ogt float %%x, %%best/olt float %%best, %%x/' %s | %{ir} | FileCheck %s --check-prefixes=TEAM,ZEROS
; RUN: sed 's/fcmp ogt/fcmp nnan ugt/' %s | %{ir} | FileCheck %s --check-prefixes=TEAM,ZEROS
; TEAM: %place = and
; ZEROS: %found = phi

; RUN: sed 's/llvm.sqrt/llvm.exp/' %s | %{ir} | FileCheck %s --check-prefix=TEAM --implicit-check-not=%found
; RUN: sed 's/llvm.sqrt/llvm.exp/; s/ogt/oge/' %s | %{ir} | FileCheck %s --check-prefix=TEAM

; These take in a NaN, or keep the last of two zeros, so they keep their order.
; RUN: sed 's/ogt/ugt/' %s | %{ir} | FileCheck %s --check-prefix=TURNS
; RUN: sed 's/ogt/oge/' %s | %{ir} | FileCheck %s --check-prefix=TURNS
; RUN: sed 's/float %%x, float %%best/float %%best, float %%x/' %s | %{ir} | FileCheck %s --check-prefix=TURNS
; TURNS: {{^}}turns:

; Threads could see a flag change between their loads of it, and part at a barrier.
; RUN: sed 's/load float, ptr %%own/load float, ptr %%y/' %s | %{ir} | FileCheck %s --check-prefix=ALONE
; ALONE: @gfx.body
; ALONE-NOT: %place

define void @gfx.body(i64 %i, ptr readonly %a, ptr %y) "gfx-rank"="1" {
entry:
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%next, %loop]
  %best = phi float [-1.0, %entry], [%new, %loop]
  %pa = getelementptr [1001 x float], ptr %a, i64 %i, i64 %j
  %x = load float, ptr %pa
  %wins = fcmp ogt float %x, %best
  %new = select i1 %wins, float %x, float %best
  %next = add nuw i64 %j, 1
  %more = icmp ult i64 %next, 1001
  br i1 %more, label %loop, label %after, !llvm.loop !0
after:
  %result = call float @llvm.sqrt.f32(float %new)
  %own = getelementptr float, ptr %y, i64 %i
  %old = load float, ptr %own
  %unset = fcmp oeq float %old, 0.0
  br i1 %unset, label %set, label %done
set:
  store float %result, ptr %own
  br label %done
done:
  ret void
}

!0 = distinct !{!0, !{!"gfx.loop.simd"}}
