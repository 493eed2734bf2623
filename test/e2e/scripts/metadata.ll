; Loop metadata is all that opt needs, on IR from any front end.
;
; RUN: %opt -passes=gfx-offload %s -o %t.bc
; RUN: %clang -O2 %t.bc -L%lib -lgfxrt -Wl,-rpath,%lib -o %t
; RUN: %t 2>&1 | FileCheck %s -DDEVICE=%backend
;
; CHECK: gfx: {{.*}} device=[[DEVICE]]
; CHECK: gfx: {{.*}} device=[[DEVICE]]
; CHECK: last 998001, sum 332833500

target triple = "x86_64-pc-linux-gnu"

@squares = internal global [1000 x i64] zeroinitializer
@format = private constant [19 x i8] c"last %ld, sum %ld\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %fill

fill:
  %i = phi i64 [ 0, %entry ], [ %i.next, %fill ]
  %square = mul i64 %i, %i
  %to = getelementptr inbounds i64, ptr @squares, i64 %i
  store i64 %square, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %filling = icmp ult i64 %i.next, 1000
  br i1 %filling, label %fill, label %between, !llvm.loop !0

between:
  br label %add

add:
  %j = phi i64 [ 0, %between ], [ %j.next, %add ]
  %sum = phi i64 [ 0, %between ], [ %sum.next, %add ]
  %from = getelementptr inbounds i64, ptr @squares, i64 %j
  %value = load i64, ptr %from
  %sum.next = add i64 %sum, %value
  %j.next = add nuw nsw i64 %j, 1
  %adding = icmp ult i64 %j.next, 1000
  br i1 %adding, label %add, label %done, !llvm.loop !1

done:
  %last = load i64, ptr getelementptr (i64, ptr @squares, i64 999)
  call i32 (ptr, ...) @printf(ptr @format, i64 %last, i64 %sum.next)
  ret i32 0
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"gfx.loop.offload"}
