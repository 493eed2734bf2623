; An atomic load does not go through the cache for data that never changes.
; RUN: %gfx-jit --target=sm_90 --disjoint=0 --disjoint=1 --emit=code %s | FileCheck %s
; CHECK: ld.{{relaxed|volatile}}

define void @gfx.body(i64 %i, ptr readonly %in, ptr %out) "gfx-rank"="1" {
  %from = getelementptr i64, ptr %in, i64 %i
  %to = getelementptr i64, ptr %out, i64 %i
  %value = load atomic i64, ptr %from monotonic, align 8
  store i64 %value, ptr %to
  ret void
}
