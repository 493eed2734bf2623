; A GPU has no atomics on a thread's own memory, however a pointer gets there.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=atomics --small
; RUN: %{ir} %s | FileCheck %s --check-prefix=LOCAL --implicit-check-not=atomicrmw
; LOCAL: define {{.*}}@gfx_kernel

; RUN: sed 's/ptr %%first, ptr %%second/ptr %%first, ptr %%out/' %s > %t.either.ll
; RUN: sed 's/= select .*/= load ptr, ptr %%out/' %s > %t.loaded.ll
; RUN: %{ir} %t.either.ll | FileCheck %s --check-prefix=EITHER
; RUN: %{ir} %t.loaded.ll | FileCheck %s --check-prefix=EITHER
; RUN: %gfx-jit --target=spirv --emit=code %t.either.ll > %t.spv
; RUN: %if spirv-val %{ spirv-val %t.spv %}
; EITHER: [[OWN:%[0-9]+]] = icmp ult i64 {{.*}}, 32
; EITHER: br i1 {{.*}}, label %[[PLAIN:[0-9]+]], label %[[SHARED:[0-9]+]]
; EITHER: {{^}}[[PLAIN]]:
; EITHER-NEXT: load i32
; EITHER: {{^}}[[SHARED]]:
; EITHER-NEXT: atomicrmw add

define void @gfx.body(i64 %i, ptr %out, ptr %table) "gfx-rank"="1" {
  %first = alloca [8 x i32]
  %second = alloca [8 x i32]
  store ptr %first, ptr %table
  %low = icmp ult i64 %i, 100
  %chosen = select i1 %low, ptr %first, ptr %second
  %at = and i64 %i, 7
  %counter = getelementptr i32, ptr %chosen, i64 %at
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  store i32 %old, ptr %out
  ret void
}
