; SPIR-V with a loop starts with a branch on the thread, and work on both sides.
; DEFINE: %{ir} = %gfx-jit %s --target=spirv --ir-after=finish --count=0:1024
; RUN: %{ir} | FileCheck %s
; CHECK: define {{.*}}@gfx_kernel
; CHECK-NOT: br
; CHECK: and i{{32|64}} {{.*}}, 1073741824
; CHECK: load volatile i8
; CHECK: load volatile i32

; RUN: %{ir} --value=1:1 | FileCheck %s --check-prefix=STRAIGHT --implicit-check-not=volatile
; STRAIGHT: store i64

define void @gfx.body(i64 %i, ptr %a, i64 %n) "gfx-rank"="1" {
entry:
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%next, %loop]
  %x = phi i64 [%i, %entry], [%square, %loop]
  %square = mul i64 %x, %x
  %next = add nuw i64 %j, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %at = getelementptr i64, ptr %a, i64 %i
  store i64 %square, ptr %at
  ret void
}
