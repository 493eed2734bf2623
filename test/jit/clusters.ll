; A cluster shares the trips of a loop along a row.
; DEFINE: %{facts} = --count=0:9000 --disjoint=0 --disjoint=1 --near=0
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=spread %{facts}
; RUN: %{ir} %s | FileCheck %s
; CHECK: %place = and
; CHECK-COUNT-5: call {{.*}}shfl.sync.bfly
; CHECK: icmp eq i32 %place, 0
; CHECK: store float
; Every thread keeps the greatest sum, so that all take the same branch.
; CHECK: {{^}}record:
; CHECK-NEXT: store float {{.*}} %best

; The threads must all see what is written to a private section.
; RUN: sed 's/"max f32 1"/"private f32 0"/' %s | %{ir} --length=2:1 | FileCheck %s

; Only one thread may add to a sum.
; RUN: sed 's/"max f32 1"/"add f32 1"/' %s | %{ir} | FileCheck %s --check-prefix=SUM
; SUM: {{^}}record:
; SUM: icmp eq i32 %place, 0
; SUM: store float {{.*}} %best

; A sum that may not be reordered is added in turns.
; RUN: sed 's/fadd reassoc/fadd/' %s | %{ir} | FileCheck %s --check-prefix=TURNS
; TURNS: {{^}}turns:

; Clusters that cannot part ways exchange as a whole warp, and their rounds are
; unrolled four times, though that does not divide them.
; DEFINE: %{turns} = %gfx-jit --target=sm_90 --emit=code %{facts} \
; DEFINE:   '--plan=cluster order=0 dims=16x1x1 spread=0:4:relayed cluster=8'
; RUN: sed 's/fadd reassoc/fadd/; s/1001/1000/; s/ "gfx-reduction"="max f32 1"//' %s > %t.plain
; RUN: sed '/%%old = /d; /%%greater = /d; s/br i1 %%greater.*/br label %%done/' %t.plain \
; RUN:   | %{turns} | FileCheck %s --check-prefix=WARP
; WARP-COUNT-32: shfl.sync.bfly.b32 {{.*}}, -1;
; WARP-COUNT-3: shfl.sync.bfly.b32 {{.*}}, -1;
; WARP-NOT: shfl
; Threads without a row still have a part in a reduction.
; RUN: sed 's/fadd reassoc/fadd/' %s | %{turns} | FileCheck %s --check-prefix=PARTS
; PARTS: shfl.sync.bfly.b32 {{.*}}, 31, %r{{[0-9]+}};

; A store through a pointer of unknown origin may be to a thread's own local.
; RUN: sed 's/= getelementptr float, ptr %%y, i64 %%i/= inttoptr i64 %%i to ptr/' %s \
; RUN:   | %{ir} | FileCheck %s --check-prefix=ALONE
; ALONE: @gfx.body
; ALONE-NOT: %place

; Without shuffles a cluster is a group, which must fit the device's memory.
; RUN: %gfx-jit --target=spirv --ir-after=spread %{facts} %s --local-memory=2112 \
; RUN:   | FileCheck %s --check-prefix=GROUP
; GROUP: addrspace(3) global [64 x i8]

define void @gfx.body(i64 %i, ptr readonly %a, ptr %y, ptr "gfx-reduction"="max f32 1" %best) "gfx-rank"="1" {
entry:
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%new, %loop]
  %pa = getelementptr [1001 x float], ptr %a, i64 %i, i64 %j
  %x = load float, ptr %pa
  %new = fadd reassoc float %sum, %x
  %next = add nuw i64 %j, 1
  %more = icmp ult i64 %next, 1001
  br i1 %more, label %loop, label %after
after:
  %py = getelementptr float, ptr %y, i64 %i
  store float %new, ptr %py
  %old = load float, ptr %best
  %greater = fcmp ogt float %new, %old
  br i1 %greater, label %record, label %done
record:
  store float %new, ptr %best
  br label %done
done:
  ret void
}
