; A loop becomes an image, a region and an abstract launch, which is then lowered.
; RUN: %opt -passes=gfx-emit-launches -S %s -o %t.ll
; RUN: FileCheck %s --check-prefixes=CHECK,ABSTRACT <%t.ll
; RUN: %opt -passes=gfx-lower-launches -S %t.ll \
; RUN:   | FileCheck %s --check-prefixes=CHECK,LOWERED --implicit-check-not=@gfx.launch
; RUN: %opt -passes=gfx-offload -pass-remarks=gfx-offload -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
target triple = "x86_64-pc-linux-gnu"

@name = private constant [2 x i8] c"a\00"
@file = private constant [7 x i8] c"fill.c\00"

; The image holds bitcode, its place and SPIR-V.
; CHECK: @gfx.image = private constant {{.*}} c"GFXIMAGE
; CHECK-SAME: BC\C0\DE
; CHECK-SAME: fill.c:7
; CHECK-SAME: \03\02#\07
; CHECK-SAME: section "gfx_images", align 8

; Offloaded, line 7, rank 1, 16 bytes of captures, no variables, no obstacle.
; CHECK: [[LOOP:@gfx.region[.0-9]*]] = private constant {{.*}} { i32 {{[0-9]+}}, i32 1, ptr {{[^,]+}}, ptr {{[^,]+}}, i32 7, i32 1, i32 16, i32 0,
; CHECK-SAME: ptr @fill.iteration.prepare, ptr @fill.iteration.host, ptr @gfx.image, ptr @gfx.names, ptr null,

; CHECK-LABEL: define void @fill(
; ABSTRACT: @gfx.launch(ptr [[LOOP]], i64 %n, i32 1, i32 4, i32 3, ptr @name, ptr %a, i64 0, i64 %n, i64 4, ptr %a, float %x)
; ABSTRACT: @gfx.launch(ptr @gfx.region{{[.0-9]*}}, i64 0, i32 1, i32 3, i32 1, ptr @name,
; LOWERED: store i32 4, ptr
; LOWERED: store float %x, ptr
; LOWERED: @__gfx_launch(ptr [[LOOP]], ptr %{{.+}}, i32 1, ptr %{{.+}}, i64 %n)
; LOWERED: @__gfx_launch(ptr @gfx.region{{[.0-9]*}}, ptr %{{.+}}, i32 1, ptr null, i64 0)
; REMARK: remark: {{.*}}offloaded a loop of rank 1
define void @fill(ptr %a, i64 %n, float %x) {
entry:
  call void @__gfx_clause(i32 4, i32 3, ptr @name, ptr %a, i64 0, i64 %n, i64 4)
  br label %header
header:
  %k = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i64 %k, %n
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr float, ptr %a, i64 %k
  store float %x, ptr %slot
  br label %latch
latch:
  %next = add i64 %k, 1
  br label %header, !llvm.loop !0
exit:
  call void @__gfx_clause(i32 3, i32 1, ptr @name, ptr %a, i64 0, i64 %n, i64 4)
  call void @__gfx_transfer(ptr @file, i32 9, i32 1)
  ret void
}

declare void @__gfx_clause(i32, i32, ptr, ptr, i64, i64, i64)
declare void @__gfx_transfer(ptr, i32, i32)

!0 = distinct !{!0, !1, !2}
!1 = !{!"gfx.loop.offload"}
!2 = !{!"gfx.loop.location", !"fill.c", i32 7, i32 3}
