; Fields of records go through group memory.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=records --count=0:1000003
; DEFINE: %{facts} = --align=0:4 --disjoint=0
; RUN: %{ir} %{facts} --plan=records %s | FileCheck %s
; CHECK: load float, ptr addrspace(3)
; CHECK: load float, ptr addrspace(3)
; CHECK: store float {{.*}} ptr addrspace(3)

; Not if the array may be reached otherwise or is not aligned, nor if an
; iteration reaches into the next record.
; DEFINE: %{refused} = FileCheck %s --check-prefix=REFUSED
; RUN: %{ir} --plans %s --align=0:4 | %{refused}
; RUN: %{ir} --plans %s --disjoint=0 | %{refused}
; RUN: sed 's/ptr %%px, i64 8/ptr %%px, i64 16/' %s | %{ir} --plans %{facts} | %{refused}
; REFUSED: no records

define void @gfx.body(i64 %i, ptr %p) "gfx-rank"="1" {
  %px = getelementptr [3 x float], ptr %p, i64 %i
  %py = getelementptr i8, ptr %px, i64 4
  %pz = getelementptr i8, ptr %px, i64 8
  %y = load float, ptr %py
  %z = load float, ptr %pz
  %x = fadd float %y, %z
  store float %x, ptr %px
  ret void
}
