; On the CPU, neighbours run in the lanes of vectors, under a mask where their
; paths part. The number of lanes depends on the machine.
; DEFINE: %{ir} = %gfx-jit --target=host --ir-after=loops
; RUN: %{ir} %s | FileCheck %s
; CHECK: define {{.*}} @gfx.vector
; CHECK: call <[[N:[0-9]+]] x i32> @llvm.masked.load
; An idle lane divides by 1.
; CHECK: [[SAFE:%.*]] = select <[[N]] x i1> {{.*}}i32 1
; CHECK-NEXT: udiv <[[N]] x i32> {{.*}}, [[SAFE]]
; The loop goes round while any lane is left in it.
; CHECK: {{^}}trip:
; CHECK: call {{.*}} @_ZGV{{[bde]}}N{{[0-9]+}}v_expf
; CHECK: [[ANY:%.*]] = call i1 @llvm.vector.reduce.or
; CHECK-NEXT: br i1 [[ANY]], label %trip,
; CHECK: call void @llvm.masked.store

; A function that the library has in no vector form is called for each lane.
; RUN: sed 's/@expf/@tgammaf/' %s | %{ir} | FileCheck %s --check-prefix=EACH --implicit-check-not=_ZGV
; EACH: define {{.*}} @gfx.vector
; EACH-COUNT-4: call float @tgammaf

; Effects that cannot be masked, and short rows, stay scalar.
; DEFINE: %{scalar} = FileCheck %s --check-prefix=SCALAR --implicit-check-not=gfx.vector
; RUN: sed 's/= load/& volatile/' %s | %{ir} | %{scalar}
; RUN: sed 's/memory(none)//' %s | %{ir} | %{scalar}
; RUN: %{ir} %s --count=0:3 | %{scalar}
; SCALAR: llvm.loop.parallel_accesses

; Four rows of a product share each load of the other operand.
; RUN: %{ir} %S/Inputs/product.ll --count=0:99 --count=1:99 --value=3:99 --near=0 --near=1 --near=2 \
; RUN:   | FileCheck %s --check-prefix=ROWS
; ROWS-COUNT-2: define {{.*}} @gfx.vector
; ROWS: call {{.*}} @llvm.masked.load
; ROWS-NOT: @llvm.masked.load
; ROWS-COUNT-4: call {{.*}} @llvm.fmuladd.v

define void @gfx.body(i64 %i, ptr %c, ptr readonly %a) "gfx-rank"="1" {
entry:
  %pa = getelementptr i32, ptr %a, i64 %i
  %n = load i32, ptr %pa
  %any = icmp ne i32 %n, 0
  br i1 %any, label %start, label %done
start:
  %share = udiv i32 1000, %n
  %first = uitofp i32 %share to float
  br label %loop
loop:
  %x = phi float [%first, %start], [%y, %loop]
  %y = call float @expf(float %x)
  %more = fcmp olt float %y, 100.0
  br i1 %more, label %loop, label %keep
keep:
  %pc = getelementptr float, ptr %c, i64 %i
  store float %y, ptr %pc
  br label %done
done:
  ret void
}

declare float @expf(float) memory(none) nounwind willreturn
