; Here the outer index has the unit stride, so it gets the row of threads.
; DEFINE: %{plan} = %gfx-jit --target=sm_90 --emit=plan
; RUN: %{plan} %s | FileCheck %s --check-prefix=OUTER
; OUTER: group-size=256 max-groups=2147483647 scale=1 tile=32x8
; RUN: %{plan} %S/Inputs/product.ll | FileCheck %s --check-prefix=INNER
; INNER: tile=8x32

; Groups fit the device and short dimensions.
; RUN: %{plan} %s --max-group-size=100 | FileCheck %s --check-prefix=NARROW
; NARROW: group-size=64 {{.*}} tile=32x2
; RUN: %{plan} %s --count=0:3 | FileCheck %s --check-prefix=SHORT
; SHORT: group-size=256 {{.*}} tile=4x64

; A reduction has few groups.
; RUN: %{plan} %S/Inputs/dot.ll --compute-units=10 | FileCheck %s --check-prefix=SUM
; SUM: max-groups=80

; With more tiles than groups, each group strides over them in 64 bits.
; RUN: %gfx-jit --target=sm_90 %s --ir-after=loops --count=0:4294967296 \
; RUN:   --count=1:4096 | FileCheck %s --check-prefix=HUGE
; HUGE: nctaid
; HUGE: icmp {{.*}}ult i64 %index, 17179869184

define void @gfx.body(i64 %i, i64 %j, ptr %out, i64 %n) "gfx-rank"="2" {
  %column = mul i64 %j, %n
  %at = add i64 %column, %i
  %p = getelementptr float, ptr %out, i64 %at
  store float 1.0, ptr %p
  ret void
}
