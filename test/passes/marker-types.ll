; A marker of the wrong type is an error that gives the right one.
; RUN: not %opt -passes=gfx-offload -disable-output %s 2>&1 | FileCheck %s
; RUN: not %opt -passes=gfx-read-markers -disable-output %s 2>&1 | FileCheck %s
; RUN: not %opt -passes=gfx-outline -disable-output %s 2>&1 | FileCheck %s
; CHECK: error: the marker '__gfx_loop' must have the type 'i64 (i32, i64, ptr, i32, i32)'

declare void @__gfx_loop(i32)

define void @f() {
  call void @__gfx_loop(i32 1)
  ret void
}
