define void @gfx.body(i64 %i, ptr readonly %a, ptr readonly %b, ptr noalias "gfx-reduction"="add f64 1" %sum) "gfx-rank"="1" {
  %pa = getelementptr inbounds double, ptr %a, i64 %i
  %pb = getelementptr inbounds double, ptr %b, i64 %i
  %x = load double, ptr %pa
  %y = load double, ptr %pb
  %old = load double, ptr %sum
  %new = call double @llvm.fmuladd.f64(double %x, double %y, double %old)
  store double %new, ptr %sum
  ret void
}
