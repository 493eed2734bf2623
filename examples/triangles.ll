; Any front end can offload a loop by giving it one piece of metadata. From the
; root of the project, with the tools of the LLVM that it was built for:
;
;   opt-22 -load-pass-plugin=build/lib/GfxOffload.so -passes=gfx-offload \
;     examples/triangles.ll -o triangles.bc
;   clang-22 -O2 triangles.bc -Lbuild/lib -lgfxrt -Wl,-rpath,"$PWD/build/lib" -o triangles
;   ./triangles

target triple = "x86_64-pc-linux-gnu"

; for (i = 0; i < n; i++) out[i] = i * (i + 1) / 2, where n > 0.
define void @triangles(ptr %out, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %product = mul i64 %i, %next
  %value = lshr i64 %product, 1
  %at = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %value, ptr %at
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0

done:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"gfx.loop.offload"}
!2 = !{!"gfx.loop.location", !"triangles.ll", i32 16, i32 1} ; Optional.

; The rest checks each number against a running sum.

@numbers = internal global [1000 x i64] zeroinitializer
@correct = private constant [33 x i8] c"1000 triangular numbers: correct\00"
@wrong = private constant [31 x i8] c"1000 triangular numbers: WRONG\00"

declare i32 @puts(ptr)

define i32 @main() {
entry:
  call void @triangles(ptr @numbers, i64 1000)
  br label %check

check:
  %i = phi i64 [ 0, %entry ], [ %next, %check ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %check ]
  %at = getelementptr inbounds i64, ptr @numbers, i64 %i
  %value = load i64, ptr %at
  %same = icmp eq i64 %value, %sum
  %next = add i64 %i, 1
  %sum.next = add i64 %sum, %next
  %more = icmp ult i64 %next, 1000
  %again = and i1 %same, %more
  br i1 %again, label %check, label %done

done:
  %verdict = select i1 %same, ptr @correct, ptr @wrong
  call i32 @puts(ptr %verdict)
  %status = select i1 %same, i32 0, i32 1
  ret i32 %status
}
