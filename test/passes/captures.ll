; Each thing that a body uses from outside reaches it in the cheapest way.
; RUN: %opt -passes=gfx-outline -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@global = global i32 0

; CHECK-LABEL: define i32 @f(
; CHECK: [[VALUE:%.+]] = load i32, ptr %copied
; CHECK: store i128 %wide, ptr [[SPILL:%.+]], align
; CHECK: @gfx.for(ptr @f.iteration, i64 %n, ptr @global, i32 [[VALUE]], ptr %result, ptr [[SPILL]], ptr %out)
; CHECK-NOT: icmp

; CHECK-LABEL: define internal void @f.iteration(i64 %index,
; CHECK-SAME: ptr noalias align 4 dereferenceable(4) %result.captured
; CHECK-DAG: %copied = alloca i32
; CHECK-DAG: store i32 %copied.captured, ptr %copied
; CHECK-DAG: store i32 42, ptr %known
; CHECK-DAG: %scratch = alloca i32
; CHECK-DAG: %scoped = alloca [4 x i32]
; CHECK-DAG: load i128, ptr %wide.captured
; CHECK: store i32 %z, ptr %global.captured
define i32 @f(i64 %n, i32 %x, i128 %wide, ptr %out) {
entry:
  %copied = alloca i32
  %known = alloca i32
  %scratch = alloca i32
  %result = alloca i32
  %scoped = alloca [4 x i32]
  store i32 %x, ptr %copied
  store i32 42, ptr %known
  br label %header
header:
  %k = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i64 %k, %n
  br i1 %more, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(i64 -1, ptr %scoped)
  %y = load i32, ptr %copied
  %z = load i32, ptr %known
  store i32 %y, ptr %scratch
  store i32 %y, ptr %result
  store i128 %wide, ptr %out
  store i32 %z, ptr @global
  br label %latch
latch:
  %next = add i64 %k, 1
  br label %header, !llvm.loop !0
exit:
  %last = load i32, ptr %result
  ret i32 %last
}

!0 = distinct !{!0, !1}
!1 = !{!"gfx.loop.parallel"}

declare void @llvm.lifetime.start.p0(i64, ptr)
