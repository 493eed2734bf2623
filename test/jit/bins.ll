; Atomics on a small array go to group memory, and reach the array at the end.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --compute-units=1 --align=0:4 --ir-after=bins
; DEFINE: %{facts} = --count=0:100000 --disjoint=0 --extent=0:400
; RUN: %{ir} %{facts} %s | FileCheck %s
; CHECK: atomicrmw add ptr addrspace(3)
; RUN: %gfx-jit --target=sm_90 --compute-units=1 --align=0:4 --ir-after=loops %{facts} %s \
; RUN:   | FileCheck %s --check-prefix=FLUSH
; FLUSH: call {{.*}}barrier
; FLUSH: atomicrmw add ptr addrspace(3)
; FLUSH: call {{.*}}barrier
; FLUSH: atomicrmw add ptr %

; Not if the array is unbounded, too large or aliased, or there is little work.
; DEFINE: %{direct} = FileCheck %s --check-prefix=DIRECT
; RUN: %{ir} %s --count=0:100000 --disjoint=0 | %{direct}
; RUN: %{ir} %s %{facts} --local-memory=256 | %{direct}
; RUN: %{ir} %s --count=0:100000 --extent=0:400 | %{direct}
; RUN: %{ir} %s --count=0:100 --disjoint=0 --extent=0:400 | %{direct}
; Nor if the iteration uses the old value.
; RUN: sed 's/^  ret void/  store i32 %%old, ptr %%pk ret void/' %s | %{ir} %{facts} | %{direct}
; DIRECT: atomicrmw add ptr %

; On the CPU, each box has a plain table, and adds only the entries that it used.
; DEFINE: %{host} = %gfx-jit --target=host --align=0:4 --ir-after=loops
; RUN: %{host} %{facts} %s | FileCheck %s --check-prefix=TABLE --implicit-check-not=atomicrmw
; TABLE: alloca [100 x i32]
; TABLE: [[USED:%.*]] = icmp ne i64 {{.*}}, 0
; TABLE-NEXT: br i1 [[USED]]
; TABLE: atomicrmw add ptr {{.*}} monotonic
; RUN: %{host} %s --count=0:100000 --extent=0:400 | FileCheck %s --check-prefix=SHARED
; SHARED: atomicrmw add ptr %bin, i32 1 seq_cst

define void @gfx.body(i64 %i, ptr %counts, ptr %keys) "gfx-rank"="1" {
  %pk = getelementptr i32, ptr %keys, i64 %i
  %key = load i32, ptr %pk
  %bin = getelementptr i32, ptr %counts, i32 %key
  %old = atomicrmw add ptr %bin, i32 1 seq_cst
  ret void
}
