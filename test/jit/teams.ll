; A team is a group on a GPU, and vectorised loops on the CPU.
; DEFINE: %{jit} = %gfx-jit %s --disjoint=1 --emit=code
; RUN: %{jit} --target=sm_90 --value=0:128 | FileCheck %s --check-prefix=GROUP --implicit-check-not=.local
; GROUP: .maxntid 128
; GROUP: st.shared
; GROUP: bar.sync
; GROUP: ld.shared

; RUN: %{jit} --target=sm_90 --value=0:512 --max-group-size=256 | FileCheck %s --check-prefix=LARGE
; LARGE: .maxntid 256
; LARGE: bar.sync

; RUN: %{jit} --target=sm_90 --value=0:128 --local-memory=1024 --plans | FileCheck %s --check-prefix=FULL
; FULL: no team (its variables exceed the group memory)

; RUN: %{jit} --target=host --value=0:128 --ir-after=optimize | FileCheck %s --check-prefix=CPU
; CPU: fadd <{{[0-9]+}} x float>

; RUN: not %{jit} --target=spirv 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: the size of a team needs --value

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @gfx.body(i64 %team, i64 %size, ptr %a) "gfx-rank"="1" {
  %tile = alloca [513 x float]
  %t = call i64 @gfx.thread()
  call void @gfx.team(i64 %size)
  call void @gfx.share(ptr %tile)
  %base = mul nuw nsw i64 %team, %size
  %i = add nuw nsw i64 %base, %t
  %place = getelementptr inbounds float, ptr %a, i64 %i
  %mine = load float, ptr %place
  %slot = getelementptr inbounds float, ptr %tile, i64 %t
  store float %mine, ptr %slot
  call void @gfx.barrier()
  %next = getelementptr inbounds float, ptr %slot, i64 1
  %other = load float, ptr %next
  %sum = fadd float %mine, %other
  store float %sum, ptr %place
  ret void
}

declare i64 @gfx.thread() memory(none) nounwind willreturn
declare void @gfx.team(i64) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @gfx.share(ptr) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @gfx.barrier() convergent nounwind willreturn
