; Marker calls become loop metadata, and the body gets its own variables.
; RUN: %opt -passes=gfx-read-markers -S %s | FileCheck %s
; RUN: %opt -passes=gfx-offload -S %s | FileCheck %s --check-prefix=GONE \
; RUN:   --implicit-check-not=@__gfx_loop --implicit-check-not=@__gfx_simd \
; RUN:   --implicit-check-not=@__gfx_clause --implicit-check-not=@__gfx_variable
; GONE: call void @__gfx_launch(
target triple = "x86_64-pc-linux-gnu"

@file = private constant [7 x i8] c"blur.c\00"

; CHECK-LABEL: define void @marked(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %before = alloca i32
; CHECK-NOT:     {{alloca|__gfx_clause}}
; CHECK:       header:
; CHECK-NEXT:    [[K:%.+]] = phi i64 [ 0, %entry ]
; CHECK-NEXT:    icmp ult i64 [[K]], %n
; CHECK:       body:
; CHECK-NEXT:    %local = alloca i32
; CHECK:         br label %header, !llvm.loop [[MARKED:![0-9]+]]
define void @marked(i64 %n) {
entry:
  %before = alloca i32
  %k = alloca i64
  %local = alloca i32
  call void @__gfx_clause(i32 0, i32 0, ptr null, ptr %before, i64 0, i64 1, i64 4)
  %start = call i64 @__gfx_loop(i32 1, i64 %n, ptr @file, i32 41, i32 3)
  store i64 %start, ptr %k
  br label %header
header:
  %now = load i64, ptr %k
  %more = icmp ult i64 %now, %n
  br i1 %more, label %body, label %exit
body:
  store i32 1, ptr %before
  store i32 2, ptr %local
  br label %latch
latch:
  %old = load i64, ptr %k
  %next = add i64 %old, 1
  store i64 %next, ptr %k
  br label %header
exit:
  ret void
}

; Only the update of the declared reduction may be reordered.
; CHECK-LABEL: define void @simd(
; CHECK-NOT:     call
; CHECK:         %term = fadd float
; CHECK:         %new = fadd reassoc float
; CHECK:         br i1 %more, {{.*}} !llvm.loop [[SIMD:![0-9]+]]
define void @simd(ptr %sum, float %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @__gfx_simd()
  call void @__gfx_variable(i32 2, i32 9, ptr %sum, i64 0, i64 1, i64 4)
  %term = fadd float %x, 1.0
  %old = load float, ptr %sum
  %new = fadd float %old, %term
  store float %new, ptr %sum
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-DAG: [[MARKED]] = distinct !{[[MARKED]], [[OFFLOAD:![0-9]+]], [[PLACE:![0-9]+]]}
; CHECK-DAG: [[OFFLOAD]] = !{!"gfx.loop.offload"}
; CHECK-DAG: [[PLACE]] = !{!"gfx.loop.location", !"blur.c", i32 41, i32 3}
; CHECK-DAG: [[SIMD]] = distinct !{[[SIMD]], [[REORDER:![0-9]+]]}
; CHECK-DAG: [[REORDER]] = !{!"gfx.loop.simd"}

declare i64 @__gfx_loop(i32, i64, ptr, i32, i32)
declare void @__gfx_simd()
declare void @__gfx_clause(i32, i32, ptr, ptr, i64, i64, i64)
declare void @__gfx_variable(i32, i32, ptr, i64, i64, i64)
