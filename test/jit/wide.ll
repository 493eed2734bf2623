; Neither GPU target has a library for division and conversions of __int128.
; RUN: %gfx-jit --target=sm_90 --emit=code %s | FileCheck %s --implicit-check-not=call
; RUN: %gfx-jit --target=spirv --emit=code %s > %t.spv
; CHECK: .entry gfx_kernel

define void @gfx.body(i64 %i, ptr %p, ptr %real, i64 %n) "gfx-rank"="1" {
  %at = getelementptr i128, ptr %p, i64 %i
  %a = load i128, ptr %at
  %x = load double, ptr %real
  %b = fptosi double %x to i128
  %quotient = sdiv i128 %a, %b
  %wide = zext i64 %n to i128
  %rest = urem i128 %quotient, %wide
  %pair = call {i128, i1} @llvm.smul.with.overflow.i128(i128 %a, i128 %b)
  %overflow = extractvalue {i128, i1} %pair, 1
  %chosen = select i1 %overflow, i128 %quotient, i128 %rest
  %y = sitofp i128 %chosen to float
  store float %y, ptr %at
  ret void
}
