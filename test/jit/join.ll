; An inner loop that continues the launch's sum joins the space.
; DEFINE: %{ir} = %gfx-jit --target=sm_90 --ir-after=reshape --count=0:100 --disjoint=0 --near=0
; RUN: %{ir} %s --value=2:0 --value=3:1 | FileCheck %s --check-prefix=JOINED
; JOINED: @gfx.body
; JOINED-NOT: %index

; Not if its last trip decides whether the sum counts, or the sum is private.
; RUN: %{ir} %s --value=2:1 --value=3:1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/"add i32 1"/"private i32 1"/' %s | %{ir} --value=2:0 --value=3:1 | FileCheck %s --check-prefix=KEPT
; Nor if the index wraps, so that the trips that store have one element.
; RUN: %{ir} %s --value=2:0 --value=3:1073741824 | FileCheck %s --check-prefix=KEPT
; KEPT: %index{{[0-9]*}} = phi

define void @gfx.body(i64 %i, ptr %a, ptr "gfx-reduction"="add i32 1" %total, i1 %picky, i32 %step) "gfx-rank"="1" {
entry:
  %row = getelementptr [500 x i32], ptr %a, i64 %i
  %start = load i32, ptr %total
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %latch]
  %sum = phi i32 [%start, %entry], [%new, %latch]
  %phase = urem i32 %j, 12
  %due = icmp eq i32 %phase, 0
  br i1 %due, label %update, label %latch
update:
  %at = mul i32 %j, %step
  %element = getelementptr i32, ptr %row, i32 %at
  %old = load i32, ptr %element
  store i32 %j, ptr %element
  br label %latch
latch:
  %x = phi i32 [%old, %update], [1, %loop]
  %new = add i32 %sum, %x
  %next = add nuw i32 %j, 1
  %more = icmp ult i32 %next, 500
  br i1 %more, label %loop, label %after
after:
  %negative = icmp slt i32 %x, 0
  %skips = and i1 %picky, %negative
  br i1 %skips, label %done, label %keep
keep:
  store i32 %new, ptr %total
  br label %done
done:
  ret void
}
