; Loops that have only the metadata are counted from zero, whatever their shape.
; RUN: %opt -passes=gfx-outline -S %s 2>%t.messages | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning <%t.messages
; RUN: %opt -passes=gfx-offload -gfx-print-kernels -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=KERNEL --implicit-check-not=share
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @unoptimised(
; CHECK: @gfx.for(ptr @unoptimised.iteration, i64 34, ptr %a)
; KERNEL: @gfx.body(i64 %0, ptr writeonly %a)
define void @unoptimised(ptr %a) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, 100
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr i32, ptr %a, i32 %now
  store i32 %now, ptr %slot
  %next = add nsw i32 %now, 3
  store i32 %next, ptr %i
  br label %test, !llvm.loop !0
exit:
  ret void
}

; The final value of an induction is computed, not carried.
; CHECK-LABEL: define ptr @pointer(
; CHECK: [[END:%.+]] = getelementptr i8, ptr %a, i64 400
; CHECK: @gfx.for(ptr @pointer.iteration, i64 100, ptr %a)
; CHECK: ret ptr [[END]]
; KERNEL: @gfx.body(i64 %0, ptr writeonly %a)
define ptr @pointer(ptr %a) {
entry:
  %end = getelementptr i8, ptr %a, i64 400
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i8, ptr %p, i64 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop, !llvm.loop !1
exit:
  ret ptr %next
}

; CHECK-LABEL: define i32 @carried(
; CHECK: store i32 7, ptr [[SUM:%.+]], align
; CHECK: @gfx.for(ptr @carried.iteration, i64 %n,
; CHECK: load i32, ptr [[SUM]]
; KERNEL: @gfx.body({{.*}}"gfx-reduction"="add i32 1" %sum
; KERNEL-SAME: ptr writeonly %x
define i32 @carried(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %new, %loop ]
  %slot = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %slot
  %new = add i32 %sum, %x
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !2
exit:
  %both = xor i32 %new, %x
  ret i32 %both
}

; CHECK-LABEL: define void @nest(
; CHECK: @gfx.for(ptr @nest.iteration{{.*}}, i64 10,
; KERNEL: @gfx.body(i64 %0, i64 %1, ptr writeonly %a)
define void @nest(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %slot = getelementptr [20 x i32], ptr %a, i64 %i, i64 %j
  store i32 1, ptr %slot
  %j.next = add i64 %j, 1
  %j.done = icmp eq i64 %j.next, 20
  br i1 %j.done, label %latch, label %inner, !llvm.loop !3
latch:
  %i.next = add i64 %i, 1
  %i.done = icmp eq i64 %i.next, 10
  br i1 %i.done, label %exit, label %outer, !llvm.loop !4
exit:
  ret void
}

; CHECK-LABEL: define i64 @nested_sum(
; CHECK: @gfx.for(ptr @nested_sum.iteration{{.*}}, i64 10,
; KERNEL: @gfx.body({{.*}}"gfx-reduction"="xor i64 1" %total
define i64 @nested_sum() {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi i64 [ 0, %entry ], [ %new, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %part = phi i64 [ %total, %outer ], [ %new, %inner ]
  %term = mul i64 %i, %j
  %new = xor i64 %part, %term
  %j.next = add i64 %j, 1
  %j.done = icmp eq i64 %j.next, 20
  br i1 %j.done, label %latch, label %inner, !llvm.loop !5
latch:
  %i.next = add i64 %i, 1
  %i.done = icmp eq i64 %i.next, 10
  br i1 %i.done, label %exit, label %outer, !llvm.loop !6
exit:
  ret i64 %new
}

; CHECK-LABEL: define void @covered_switch(
; CHECK: @gfx.for(ptr @covered_switch.iteration, i64 100,
define void @covered_switch(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i64, ptr %a, i64 %i
  %kind = load i64, ptr %slot
  switch i64 %kind, label %never [ i64 0, label %latch
                                   i64 1, label %clear
                                   i64 2, label %number ]
never:
  unreachable
clear:
  store i64 0, ptr %slot
  br label %latch
number:
  store i64 %i, ptr %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop, !llvm.loop !9
exit:
  ret void
}

; CHECK-LABEL: define void @list(
; CHECK-NOT: @gfx.for
; CHECK: ret void
; WARN: warning: list.c:5:3: this loop stays on the host, and runs serially: its trip count cannot be computed before it starts
define void @list(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop, !llvm.loop !7
exit:
  ret void
}

; CHECK-LABEL: define void @search(
; CHECK-NOT: @gfx.for
; CHECK: ret void
; WARN: warning: this loop stays on the host, and runs serially: it has more than one exit
define void @search(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr %a, i64 %i
  %found = load i1, ptr %slot
  br i1 %found, label %exit, label %latch
latch:
  store i8 1, ptr %slot
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop, !llvm.loop !8
exit:
  ret void
}

!0 = distinct !{!0, !20}
!1 = distinct !{!1, !20}
!2 = distinct !{!2, !20}
!3 = distinct !{!3, !21}
!4 = distinct !{!4, !20}
!5 = distinct !{!5, !21}
!6 = distinct !{!6, !20}
!7 = distinct !{!7, !20, !22}
!8 = distinct !{!8, !20}
!9 = distinct !{!9, !20}
!20 = !{!"gfx.loop.offload"}
!21 = !{!"gfx.loop.parallel"}
!22 = !{!"gfx.loop.location", !"list.c", i32 5, i32 3}
