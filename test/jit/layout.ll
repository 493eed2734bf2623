; Offsets are the host's, although SPIR-V aligns i128 to 8 bytes and not 16.
; RUN: %gfx-jit --target=spirv %s --ir-after=layout | FileCheck %s

; CHECK: target triple = "{{spirv?64}}
; CHECK: @table = internal constant [8 x i8] c"\01\00\02\00\03\00\04\00"
; CHECK: alloca [48 x i8], align 16
; CHECK: mul nsw i64 %i, 48
; CHECK: add nsw i64 {{.*}}, 32
; CHECK: load volatile i8, ptr
; CHECK: load volatile i16, ptr getelementptr (i8, ptr @table, i64 2)

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
%struct = type {i8, i128, i32}
@table = constant [2 x {i8, i16}] [{i8, i16} {i8 1, i16 2}, {i8, i16} {i8 3, i16 4}]

define void @gfx.body(i64 %i, ptr %out) "gfx-rank"="1" {
  %local = alloca %struct, align 16
  store volatile i8 0, ptr %local
  %field = getelementptr inbounds %struct, ptr %out, i64 %i, i32 2
  %pair = load volatile {i8, i16}, ptr @table
  store {i8, i16} %pair, ptr %field
  ret void
}
