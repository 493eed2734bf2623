define void @gfx.body(i64 %i, ptr writeonly %a, ptr readonly %b, ptr readonly %c, double %s) "gfx-rank"="1" {
  %pb = getelementptr inbounds double, ptr %b, i64 %i
  %pc = getelementptr inbounds double, ptr %c, i64 %i
  %pa = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %pb
  %y = load double, ptr %pc
  %r = call double @llvm.fmuladd.f64(double %s, double %y, double %x)
  store double %r, ptr %pa
  ret void
}
